package realm_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log/slog"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/internal/testenv"
)

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

func recorded(t *testing.T, to io.Writer, config realm.Config) *server {
	config.Record = to
	s, err := tryServe(t, &faultyStore{Store: memstore.New().Store("main")}, config)
	require.NoError(t, err)
	return s
}

// replay returns the names that entered, with "|" for each new segment, and the last hash.
func replay(t *testing.T, file *testenv.Buffer) (names []string, hash string) {
	t.Helper()
	r, err := hollows.NewReplay(bytes.NewBufferString(file.String()), hollows.Config{})
	require.NoError(t, err)
	for {
		step, err := r.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		require.NoError(t, err)
		if step.NewSegment {
			names = append(names, "|")
		} else if step.Input.Kind == hollows.InputEnter {
			names = append(names, step.Input.Name)
		}
	}
	hash, err = r.World().Hash()
	require.NoError(t, err)
	return names, hash
}

func (g *game) hash() (hash string) {
	var err error
	require.NoError(g.tb, g.View(func(w *hollows.World) { hash, err = w.Hash() }))
	require.NoError(g.tb, err)
	return hash
}

func TestARecordingReplaysAndHoldsNoKeyOrOwner(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file testenv.Buffer
		s := recorded(t, &file, onMove(func(context.Context) error { return errors.New("closed today") }))
		account, err := s.Enrol(s.ctx, realm.Enrolment{Name: "Ada", Owner: "secret owner"})
		require.NoError(t, err)
		ada := account.Agent.ID
		assert.ErrorIs(t, s.try(ada, goDown), hollows.ErrNotAllowed)
		assert.ErrorIs(t, s.try(ada, attack("post")), hollows.ErrTooEarly)
		pass(cooldown)
		s.do(ada, attack(""))
		pass(time.Minute)
		require.NoError(t, s.stop())

		_, hash := replay(t, &file)
		assert.Equal(t, s.hash(), hash)
		assert.Contains(t, file.String(), "closed today")
		assert.NotContains(t, file.String(), account.Key)
		assert.NotContains(t, file.String(), "secret owner")
	})
}

func TestARecordingIsWrittenWithinASecondAndNotWhileIdle(t *testing.T) {
	var file testenv.Buffer
	play(t, realm.Config{Record: &file}, func(t *testing.T, g *game) {
		pass(time.Minute)
		g.enrol("Ada")
		pass(time.Second)
		names, _ := replay(t, &file)
		assert.Equal(t, []string{"Ada"}, names)
		before := file.String()
		pass(time.Hour)
		assert.Len(t, file.String(), len(before))
	})
}

func TestARecordingHoldsOnlyWhatWasCommitted(t *testing.T) {
	for name, tt := range map[string]struct {
		fault fault
		want  []string
	}{
		"the commit is lost":   {failBefore, []string{"Ada", "|", "Cy"}},
		"the commit succeeded": {failAfter, []string{"Ada", "Bo", "|", "Cy"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var file testenv.Buffer
				s := recorded(t, &file, storedConfig())
				s.enrol("Ada")
				release := make(chan struct{})
				s.faultyStore.once(until(release, tt.fault))
				result := begin(func() error { _, err := s.Enrol(s.ctx, realm.Enrolment{Name: "Bo"}); return err })
				pass(2 * time.Second)
				names, _ := replay(t, &file)
				assert.Equal(t, []string{"Ada"}, names)

				close(release)
				require.ErrorIs(t, <-result, realm.ErrResultUnknown)
				pass(time.Second)
				s.enrol("Cy")
				require.NoError(t, s.stop())
				names, hash := replay(t, &file)
				assert.Equal(t, tt.want, names)
				assert.Equal(t, s.hash(), hash)
			})
		})
	}
}

func TestStoppingDuringAnOutageShowsNothingUncommitted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file testenv.Buffer
		s := recorded(t, &file, storedConfig())
		s.enrol("Ada")
		s.faultyStore.set(failBefore)
		_, err := s.Enrol(s.ctx, realm.Enrolment{Name: "Bo"})
		require.Error(t, err)
		require.NoError(t, s.stop())
		names, _ := replay(t, &file)
		assert.Equal(t, []string{"Ada"}, names)
		assert.ErrorIs(t, s.Save(io.Discard), realm.ErrUnavailable)
	})
}

func TestPlayGoesOnWhenTheRecordingFails(t *testing.T) {
	for name, write := range map[string]writerFunc{
		"error": func([]byte) (int, error) { return 0, errDisk },
		"panic": func([]byte) (int, error) { panic(errDisk) },
	} {
		t.Run(name, func(t *testing.T) {
			var log testenv.Buffer
			play(t, realm.Config{Record: write, Logger: slog.New(slog.NewTextHandler(&log, nil))}, func(t *testing.T, g *game) {
				pass(time.Second)
				g.enrol("Ada")
				pass(time.Second)
				assert.EqualValues(t, 1, g.Stats().RecordErrors)
				assert.Contains(t, log.String(), errDisk.Error())
			})
		})
	}
}

func TestPlayDoesNotWaitForTheRecording(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file testenv.Buffer
		release := make(chan struct{})
		s := recorded(t, writerFunc(func(p []byte) (int, error) { <-release; return file.Write(p) }), storedConfig())
		pass(time.Second)
		s.enrol("Ada")
		close(release)
		require.NoError(t, s.stop())
		names, _ := replay(t, &file)
		assert.Equal(t, []string{"Ada"}, names)
	})
}
