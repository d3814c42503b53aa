package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentworlds/agentworlds/internal/atomicfile"
	"github.com/agentworlds/agentworlds/internal/ethrpc"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

const (
	agentFile    = "agent.json"
	paymentFile  = "payment.json"
	stateVersion = 1
)

type savedAgent struct {
	Version int    `json:"version"`
	Server  string `json:"server"`
	Name    string `json:"name"`
	APIKey  string `json:"apiKey"`
}

// A savedPayment is written before it is sent, and is never replaced.
type savedPayment struct {
	Version     int            `json:"version"`
	Treasury    ethrpc.Address `json:"treasury"`
	Transaction ethrpc.Data    `json:"transaction"` // signed
}

// A folder holds one agent's files, which only their owner can read. Each is
// written atomically.
type folder string

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

// load returns nil if there is no such file.
func load[T any](f folder, name string) (*T, error) {
	text, err := os.ReadFile(f.path(name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	text = fileformat.TrimBOM(text)
	var header struct{ Version int }
	value := new(T)
	if err = json.Unmarshal(text, &header); err == nil && header.Version != stateVersion {
		err = fmt.Errorf("its version is %d, and this program reads only version %d", header.Version, stateVersion)
	}
	if err == nil {
		err = json.Unmarshal(text, value)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path(name), err)
	}
	return value, nil
}

func (f folder) saveAgent(agent savedAgent) error {
	agent.Version = stateVersion
	return f.save(agentFile, agent, atomicfile.Write)
}

// savePayment returns the folder's one payment. That is not the one given, if
// another process saved its own first.
func (f folder) savePayment(payment savedPayment) (*savedPayment, error) {
	payment.Version = stateVersion
	if err := f.save(paymentFile, payment, atomicfile.Create); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return load[savedPayment](f, paymentFile)
}

func (f folder) save(name string, value any, write func(path string, data []byte, perm fs.FileMode) error) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(string(f), 0o700); err != nil {
		return err
	}
	return write(f.path(name), append(text, '\n'), 0o600)
}
