package storetest_test

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/hollows/memstore"
	"github.com/agentworlds/agentworlds/hollows/realm"
	"github.com/agentworlds/agentworlds/hollows/realm/storetest"
)

const flawVariable = "STORETEST_FLAW"

// TestStore has a sound store, except in the processes that the next test starts.
func TestStore(t *testing.T) {
	storetest.Run(t, func(*testing.T) storetest.Database {
		db := memstore.New()
		return func(name string) storetest.Store {
			return &flawed{Store: db.Store(name), flaw: os.Getenv(flawVariable)}
		}
	})
}

func TestEachFlawIsFound(t *testing.T) {
	for flaw, check := range map[string]string{
		"ignores epochs":       "refuses_all_of_a_stale_commit",
		"ignores claims":       "gives_a_contested_claim_to_one_realm",
		"ignores deletions":    "keeps_the_latest_value_of_each_key",
		"commits by halves":    "refuses_all_of_a_commit_with_a_spent_claim",
		"cuts large commits":   "takes_a_large_commit",
		"welcomes two writers": "has_one_writer_at_a_time",
	} {
		cmd := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestStore$/"+check)
		cmd.Env = append(os.Environ(), flawVariable+"="+flaw)
		out, err := cmd.CombinedOutput()
		assert.Error(t, err, flaw)
		assert.Contains(t, string(out), "--- FAIL: TestStore/"+check, flaw)
	}
}

type flawed struct {
	*memstore.Store
	flaw  string
	epoch int64
}

func (s *flawed) Load(ctx context.Context) (realm.Snapshot, error) {
	snapshot, err := s.Store.Load(ctx)
	if s.flaw == "welcomes two writers" && errors.Is(err, realm.ErrInUse) {
		err = nil
	}
	s.epoch = snapshot.Epoch
	return snapshot, err
}

func (s *flawed) Commit(ctx context.Context, c realm.Commit) error {
	switch s.flaw {
	case "ignores epochs":
		c.Epoch = s.epoch
	case "ignores claims":
		c.Claims = nil
	case "ignores deletions":
		c.Records = slices.DeleteFunc(c.Records, func(r hollows.Record) bool { return r.Value == nil })
	case "cuts large commits":
		c.Records = c.Records[:min(len(c.Records), 999)]
	case "commits by halves":
		err := s.Store.Commit(ctx, c)
		if errors.Is(err, realm.ErrClaimSpent) {
			c.Claims = nil
			_ = s.Store.Commit(ctx, c)
		}
		return err
	}
	return s.Store.Commit(ctx, c)
}
