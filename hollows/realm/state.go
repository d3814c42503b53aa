package realm

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agentworlds/agentworlds/hollows"
	"github.com/agentworlds/agentworlds/internal/fileformat"
)

// A realm stores the world's records, one of its own for each account, and a historyLog.
const (
	accountKey     = "account/" // and the agent's id
	accountVersion = 1
)

type accountRecord struct {
	Version int    `json:"version"`
	Name    string `json:"name"`
	Owner   []byte `json:"owner"`   // which need not be UTF-8
	KeyHash []byte `json:"keyHash"` // zeros once the agent is erased
}

// records returns those that have changed since it was last called.
func (s *state) records() ([]hollows.Record, error) {
	records, err := s.world.Changes()
	if err != nil {
		return nil, err
	}
	slices.SortFunc(s.rekeyed, func(a, b *account) int { return cmp.Compare(a.agent.ID, b.agent.ID) })
	for _, a := range slices.Compact(s.rekeyed) {
		value, err := json.Marshal(accountRecord{Version: accountVersion, Name: a.agent.Name, Owner: []byte(a.owner), KeyHash: a.key[:]})
		if err != nil {
			return nil, err
		}
		records = append(records, hollows.Record{Key: accountKey + strconv.FormatInt(int64(a.agent.ID), 10), Value: value})
	}
	if s.log.dirty {
		value, err := json.Marshal(s.log)
		if err != nil {
			return nil, err
		}
		records, s.log.dirty = append(records, hollows.Record{Key: historyKey, Value: value}), false
	}
	return records, nil
}

// restoreState returns the state that records hold: that of a new realm, if
// there are none.
func restoreState(config Config, records []hollows.Record) (state, error) {
	var ofWorld, ofAccounts []hollows.Record
	log := newHistoryLog()
	for _, record := range records {
		switch {
		case strings.HasPrefix(record.Key, accountKey):
			ofAccounts = append(ofAccounts, record)
		case record.Key == historyKey:
			if err := log.restore(record.Value); err != nil {
				return state{}, fmt.Errorf("realm: %w: record %q: %w", hollows.ErrBadSave, record.Key, err)
			}
		default:
			ofWorld = append(ofWorld, record)
		}
	}
	s := state{
		accounts: make(map[hollows.AgentID]*account, len(ofAccounts)),
		keys:     make(map[keyHash]*account, len(ofAccounts)),
		spent:    make(map[string]int64),
		log:      log,
	}
	rules := hollows.Config{Content: config.Content, Seed: config.Seed, Start: time.Now(), RoundTimeout: config.RoundTimeout, Cooldown: config.Cooldown}
	rules.Extensions = config.Extensions
	rules.OnExtensionError = func(err error) { config.Logger.Error("realm: an extension failed", "err", err) }
	var err error
	if len(records) == 0 {
		s.world, err = hollows.New(rules)
	} else if s.world, err = hollows.RestoreRecords(rules, ofWorld); err == nil {
		err = s.restoreAccounts(ofAccounts)
	}
	if err != nil {
		return state{}, fmt.Errorf("realm: %w", err)
	}
	return s, nil
}

func (s *state) restoreAccounts(records []hollows.Record) error {
	for _, record := range records {
		if err := s.restoreAccount(record.Value); err != nil {
			return fmt.Errorf("%w: record %.40q: %w", hollows.ErrBadSave, record.Key, err)
		}
	}
	if len(s.accounts) != s.world.AgentCount() {
		return fmt.Errorf("%w: an agent's account is missing", hollows.ErrBadSave)
	}
	return nil
}

func (s *state) restoreAccount(value []byte) error {
	var record accountRecord
	err := json.Unmarshal(value, &record)
	agent, found := s.world.Find(record.Name)
	switch {
	case record.Version > accountVersion, record.Version < 1 && err == nil:
		return fileformat.CheckVersion(record.Version, accountVersion)
	case err != nil:
		return err
	case !found || len(record.KeyHash) != len(keyHash{}):
		return errors.New("its name or its key is impossible")
	}
	a := &account{agent: agent, owner: string(record.Owner), key: keyHash(record.KeyHash), erased: s.world.Sanctions(agent.ID).Erased}
	s.accounts[agent.ID] = a
	if !a.erased {
		s.keys[a.key] = a
	}
	return nil
}
