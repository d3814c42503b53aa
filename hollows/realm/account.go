package realm

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"

	"github.com/agentworlds/agentworlds/hollows"
)

const (
	keyPrefix     = "hol_"
	maxOwnerBytes = 256
)

// An Enrolment asks for a new agent.
type Enrolment struct {
	// Name is the agent's, and must pass [hollows.CheckName].
	Name string
	// Owner is whose agent it is, in the host's own terms: a user id, a wallet
	// address, or nothing. It has at most 256 bytes, and no player is shown it.
	// One owner may have many agents.
	Owner string
	// Claim, unless it is zero, pays for the agent. One use of it is spent if
	// the enrolment succeeds, and only then.
	Claim Claim
}

// An Account is an agent, and the key to play it.
type Account struct {
	Agent hollows.AgentRef
	Level int
	Zone  string
	// Key is the API key. The realm keeps only its hash, so it cannot be shown again.
	Key string
}

// account is an agent's owner and key, which the rules do not know.
type account struct {
	agent  hollows.AgentRef
	owner  string
	key    keyHash
	erased bool // it has no owner and no key
	kicked bool // see ErrKicked; not stored
}

// A key has 128 random bits or more, so a fast hash with no salt is enough.
type keyHash [sha256.Size]byte

func newKey() string { return keyPrefix + rand.Text() }

func hashKey(key string) keyHash { return sha256.Sum256([]byte(key)) }

// CheckName returns nil if a new agent could have the name now, and otherwise
// [hollows.ErrBadName] or [hollows.ErrNameTaken]. It does not reserve the name.
func (r *Realm) CheckName(ctx context.Context, name string) error {
	return r.do(ctx, func(s *state) error { return s.world.CheckName(name) })
}

// Enrol puts a new agent in the world. The caller decides who may enter. It fails
// with [hollows.ErrBadName] or [hollows.ErrNameTaken] or, if the name is free,
// with [ErrClaimSpent]. After [ErrResultUnknown] the agent may exist with a key
// that no one knows: [Realm.ReplaceKey] gives it another.
func (r *Realm) Enrol(ctx context.Context, e Enrolment) (Account, error) {
	if err := cmp.Or(checkOwner(e.Owner), hollows.CheckName(e.Name), e.Claim.check()); err != nil {
		return Account{}, err
	}
	stored, err := r.storedUses(ctx, e.Claim)
	if err != nil {
		return Account{}, err
	}
	key := newKey()
	account, err := step(ctx, r, func(s *state) (Account, error) { return s.enrol(e, stored, key) })
	if errors.Is(err, ErrUnavailable) && e.Claim.ID != "" {
		// The commit may have failed because another realm spent the claim first.
		if uses, lookup := r.storedUses(ctx, e.Claim); lookup == nil && uses > stored && uses >= e.Claim.Limit {
			err = ErrClaimSpent
		}
	}
	return account, err
}

func checkOwner(owner string) error {
	if len(owner) > maxOwnerBytes {
		return fail(hollows.ErrBadRequest, "The owner has %d bytes. Use at most %d.", len(owner), maxOwnerBytes)
	}
	return nil
}

func (s *state) enrol(e Enrolment, storedUses int64, key string) (Account, error) {
	if err := s.world.CheckName(e.Name); err != nil {
		return Account{}, err
	}
	if err := s.spend(e.Claim, storedUses); err != nil {
		return Account{}, err
	}
	result, err := s.world.Apply(hollows.Input{Kind: hollows.InputEnter, Name: e.Name})
	if err != nil {
		return Account{}, err
	}
	entered := result.Events[0].(hollows.Entered) // extensions may add more
	s.addAccount(entered.Agent, e.Owner, key)
	s.queueEvents(entered.Agent.ID, result.Events)
	return Account{Agent: entered.Agent, Level: 1, Zone: entered.Zone, Key: key}, nil
}

func (s *state) addAccount(agent hollows.AgentRef, owner, key string) {
	a := &account{agent: agent, owner: owner}
	s.accounts[agent.ID] = a
	s.setKey(a, key)
}

// setKey replaces the key of an account.
func (s *state) setKey(a *account, key string) {
	delete(s.keys, a.key)
	a.key = hashKey(key)
	s.keys[a.key] = a
	s.rekeyed, s.changed = append(s.rekeyed, a), true
}

// ReplaceKey gives a new key to the agent, living or dead, that has name in any
// letter case. The old key stops working, and the agent's watchers get
// [NoticeKeyReplaced]. It is for the caller to prove who is asking: unless there
// is such an agent, with exactly that owner, it fails with [ErrNotOwner].
func (r *Realm) ReplaceKey(ctx context.Context, name, owner string) (Account, error) {
	key := newKey()
	return step(ctx, r, func(s *state) (Account, error) {
		agent, found := s.world.Find(name)
		a := s.accounts[agent.ID]
		if !found || a.erased || a.owner != owner {
			return Account{}, ErrNotOwner
		}
		seen, err := s.world.Observe(agent.ID)
		if err != nil {
			return Account{}, err
		}
		s.setKey(a, key)
		s.outbox = append(s.outbox, eventBatch{rekeyed: agent.ID})
		return Account{Agent: agent, Level: seen.Agent.Level, Zone: seen.Agent.Zone, Key: key}, nil
	})
}

// Authenticate returns the agent, living or dead, that has the API key. If none
// has, it fails with [ErrUnknownKey], and for a banned one with [hollows.ErrBanned].
func (r *Realm) Authenticate(ctx context.Context, key string) (hollows.AgentRef, error) {
	hash := hashKey(key)
	return step(ctx, r, func(s *state) (hollows.AgentRef, error) {
		a, ok := s.keys[hash]
		if !ok {
			return hollows.AgentRef{}, ErrUnknownKey
		}
		if err := s.admit(a); err != nil {
			return hollows.AgentRef{}, err
		}
		return a.agent, nil
	})
}

// Owner returns the [Enrolment.Owner] of an agent.
func (r *Realm) Owner(ctx context.Context, id hollows.AgentID) (string, error) {
	return step(ctx, r, func(s *state) (string, error) {
		a, err := s.account(id)
		if err != nil {
			return "", err
		}
		return a.owner, nil
	})
}

func (s *state) account(id hollows.AgentID) (*account, error) {
	a, ok := s.accounts[id]
	if !ok {
		return nil, fail(hollows.ErrUnknownAgent, "There is no agent %d. Enrol one first.", id)
	}
	return a, nil
}

func fail(code hollows.Code, format string, args ...any) *hollows.Error {
	return &hollows.Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
