package mcpbridge

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// The answers to a message that cannot be read, and so has no id.
const (
	notAMessage = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"not a JSON-RPC 2.0 message"}}`
	tooLarge    = `{"jsonrpc":"2.0","id":null,"error":{"code":-32600,"message":"the message is larger than 4 MiB"}}`
)

// A lineFilter passes on the lines that are messages, and answers the others
// itself. The SDK would end the session, and with it a stdio server's process.
type lineFilter struct {
	io.Closer
	in      *bufio.Reader
	out     io.Writer
	pending []byte
}

func (f *lineFilter) Read(into []byte) (int, error) {
	for len(f.pending) == 0 {
		line, err := f.readLine()
		if err != nil {
			return 0, err
		}
		switch message := bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\uFEFF"))); {
		case len(line) > maxRequestBytes:
			_, err = io.WriteString(f.out, tooLarge+"\n")
		case isMessage(message):
			f.pending = fmt.Appendf(nil, "%s\n", message)
		case len(message) > 0:
			_, err = io.WriteString(f.out, notAMessage+"\n")
		}
		if err != nil {
			return 0, err
		}
	}
	n := copy(into, f.pending)
	f.pending = f.pending[n:]
	return n, nil
}

func isMessage(text []byte) bool {
	_, err := jsonrpc.DecodeMessage(text)
	return err == nil && json.Valid(text)
}

// readLine returns a line, or enough of it to show that it is too long.
func (f *lineFilter) readLine() (line []byte, err error) {
	for more := true; more; {
		var part []byte
		if part, more, err = f.in.ReadLine(); err != nil {
			if errors.Is(err, io.EOF) && len(line) > 0 {
				break
			}
			return nil, err
		}
		if len(line) <= maxRequestBytes {
			line = append(line, part...)
		}
	}
	return line, nil
}

// A lockedWriter keeps a lineFilter's replies from interleaving with the SDK's.
type lockedWriter struct {
	io.WriteCloser
	mu sync.Mutex
}

func (w *lockedWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.WriteCloser.Write(text)
}
