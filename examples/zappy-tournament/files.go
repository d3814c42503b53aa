package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// makeDir makes the folder for a tournament's files, and never reuses another's.
func makeDir(dir string) (string, error) {
	if dir != "" {
		if entries, _ := os.ReadDir(dir); len(entries) > 0 { // MkdirAll reports any other fault
			return "", fmt.Errorf("%s is not empty", dir)
		}
		return dir, os.MkdirAll(dir, 0o700)
	}
	for n := 1; ; n++ {
		dir = fmt.Sprint("zappy-tournament-", n)
		if err := os.Mkdir(dir, 0o700); !errors.Is(err, fs.ErrExist) {
			return dir, err
		}
	}
}

func create(dir, name string) (*os.File, error) {
	return os.OpenFile(filepath.Join(dir, name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

const (
	maxLog  = 1 << 20
	maxTail = 300
)

// A logFile keeps the first maxLog bytes that it is given, and remembers the last
// few. Its Write never fails, so that an AI's output is always drained.
type logFile struct {
	mu   sync.Mutex
	file *os.File
	size int
	tail []byte
	err  error
}

func createLog(dir, name string) (*logFile, error) {
	file, err := create(dir, name)
	return &logFile{file: file}, err
}

func (l *logFile) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if kept := p[:min(len(p), maxLog-l.size)]; len(kept) > 0 && l.err == nil {
		_, l.err = l.file.Write(kept)
		if l.size += len(kept); l.size == maxLog && l.err == nil {
			_, l.err = l.file.WriteString("\n[The log is cut at 1 MiB.]\n")
		}
	}
	l.tail = append(l.tail, p...)
	l.tail = append(l.tail[:0], l.tail[max(0, len(l.tail)-maxTail):]...)
	return len(p), nil
}

func (l *logFile) lastLine() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := strings.TrimSpace(string(l.tail))
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// Close also returns the first error in writing. Nothing may write meanwhile.
func (l *logFile) Close() error { return errors.Join(l.err, l.file.Close()) }
