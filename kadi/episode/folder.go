package episode

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/agentworlds/agentworlds/internal/atomicfile"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

const (
	folderFormat  = "agentworlds/run-folder"
	folderVersion = 1
)

// A folder holds the files of a run. Its manifest, run.json, has the version of them all.
type folder struct {
	dir   string
	close func() error
}

type manifest struct {
	fileformat.Header
	Task  string `json:"task"`
	Agent string `json:"agent"`
}

// openFolder creates or checks the manifest, and locks it against other runs.
func openFolder(ctx context.Context, dir, task, agent string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	path := filepath.Join(dir, "run.json")
	unlock, err := atomicfile.Lock(ctx, path)
	if err != nil {
		return nil, err
	}
	want := manifest{fileformat.Header{Format: folderFormat, Version: folderVersion}, task, agent}
	if err := want.establish(path); err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), unlock())
	}
	return &folder{dir: dir, close: unlock}, nil
}

func (m manifest) establish(path string) error {
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return writeJSON(path, m)
	} else if err != nil {
		return err
	}
	var found manifest
	err = json.Unmarshal(fileformat.TrimBOM(text), &found)
	if err := found.Check(folderFormat, folderVersion, err); err != nil {
		return err
	}
	if found.Task != m.Task || found.Agent != m.Agent {
		return fmt.Errorf("the folder holds a run of %q on %s, not of %q on %s: use another folder", found.Agent, found.Task, m.Agent, m.Task)
	}
	return nil
}

func writeJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, append(text, '\n'), 0o600)
}

func (f *folder) path(seed uint64, kind string) string {
	return filepath.Join(f.dir, fmt.Sprintf("%d.%s", seed, kind))
}

func (f *folder) readResult(seed uint64) (result Result, found bool, err error) {
	path := f.path(seed, "result.json")
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return Result{}, false, nil
	} else if err != nil {
		return Result{}, false, err
	}
	if json.Unmarshal(fileformat.TrimBOM(text), &result) != nil || result.Seed != seed || result.validate() != nil {
		return Result{}, false, fmt.Errorf("%s is damaged: delete it to play that seed again", path)
	}
	return result, true, nil
}

func (f *folder) writeResult(result Result) error {
	return writeJSON(f.path(result.Seed, "result.json"), result)
}

// episodeFiles are the open files of one episode.
type episodeFiles struct {
	calls   *json.Encoder
	closers []io.Closer // in the order in which to close them
	err     error       // of the first write that failed
}

func (f *folder) createFiles(e *Episode, seed uint64) (_ *episodeFiles, err error) {
	files := &episodeFiles{}
	defer func() {
		if err != nil {
			err = errors.Join(err, files.close())
		}
	}()
	calls, err := createPrivate(f.path(seed, "calls.jsonl"))
	if err != nil {
		return nil, err
	}
	files.calls, files.closers = json.NewEncoder(calls), []io.Closer{calls}
	files.calls.SetEscapeHTML(false)
	if _, ok := e.game.(Recorder); !ok {
		return files, nil
	}
	recording, err := createPrivate(f.path(seed, "recording.jsonl"))
	if err != nil {
		return nil, err
	}
	files.closers = append(files.closers, recording)
	recorder, err := e.Record(recording)
	if err != nil {
		return nil, err
	}
	files.closers = append([]io.Closer{recorder}, files.closers...)
	return files, nil
}

func createPrivate(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
}

type callLine struct {
	Tool   string          `json:"tool"`
	Input  json.RawMessage `json:"input"`
	Reply  json.RawMessage `json:"reply,omitempty"`
	Error  string          `json:"error,omitempty"`
	Reward float64         `json:"reward"`
	Status
}

func (f *episodeFiles) logCall(name string, input json.RawMessage, step Step) {
	line := callLine{Tool: name, Input: input, Reply: step.Reply, Reward: step.Reward, Status: step.Status}
	if len(input) == 0 {
		line.Input = nil
	} else if !json.Valid(input) {
		line.Input, _ = json.Marshal(string(input))
	}
	if step.Err != nil {
		line.Error = step.Err.Error()
	}
	if f.err == nil {
		f.err = f.calls.Encode(line)
	}
}

func (f *episodeFiles) close() error {
	for _, c := range f.closers {
		f.err = errors.Join(f.err, c.Close())
	}
	return f.err
}
