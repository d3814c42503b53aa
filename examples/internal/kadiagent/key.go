package kadiagent

import (
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"

	"github.com/agentworlds/agentworlds/internal/atomicfile"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// LoadKey returns the Ed25519 key in a PKCS #8 PEM file that only its owner can
// read. If there is no such file, it makes one with a new key.
func LoadKey(path string) (ed25519.PrivateKey, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		if err := createKey(path); err != nil && !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("making the key file %s: %w", path, err)
		}
		info, err = os.Stat(path)
	}
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	key, ok := parseKey(text)
	if !ok {
		return nil, fmt.Errorf("%s is not an Ed25519 private key in PEM form; name a file that does not exist to get a new key", path)
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil, fmt.Errorf("other users have access to the key in %s; run chmod 600 on it", path)
	}
	return key, nil
}

func parseKey(text []byte) (ed25519.PrivateKey, bool) {
	block, _ := pem.Decode(fileformat.TrimBOM(text))
	if block == nil {
		return nil, false
	}
	parsed, _ := x509.ParsePKCS8PrivateKey(block.Bytes) // nil on failure
	key, ok := parsed.(ed25519.PrivateKey)
	return key, ok
}

// createKey never replaces a file, so programs that start together agree on one key.
func createKey(path string) error {
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return err
	}
	der, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Create(path, pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der}), 0o600)
}

// defaultGameKey loads the key that this user's games of one world share.
func defaultGameKey(world string) (ed25519.PrivateKey, error) {
	dir, err := os.UserConfigDir()
	if err != nil {
		return nil, err
	}
	return LoadKey(filepath.Join(dir, "agentworlds", world+".key"))
}
