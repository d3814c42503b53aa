package realm

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"time"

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
}

// An Account is a newly enrolled agent, and the key to play it.
type Account struct {
	Agent hollows.AgentRef
	Level int
	Zone  string
	// Key is the API key. The realm keeps only its hash, and cannot tell it again.
	Key string
}

// account is what the realm knows of an agent beyond the game.
type account struct {
	agent hollows.AgentRef
	owner string

	readyAt   time.Time       // the end of its cooldown
	seenOffer hollows.TradeID // the only offer to it in its last observation, or 0
}

// A key has 128 random bits or more, so a fast hash with no salt is enough.
type keyHash [sha256.Size]byte

func hashKey(key string) keyHash { return sha256.Sum256([]byte(key)) }

// Enrol puts a new agent in the world. Deciding who may enter is up to the
// caller. A name that cannot be had fails with [hollows.ErrBadName] or
// [hollows.ErrNameTaken].
func (r *Realm) Enrol(ctx context.Context, e Enrolment) (Account, error) {
	if len(e.Owner) > maxOwnerBytes {
		return Account{}, fail(hollows.ErrBadRequest, "The owner has %d bytes. Use at most %d.", len(e.Owner), maxOwnerBytes)
	}
	key := keyPrefix + rand.Text()
	hash := hashKey(key)
	return step(ctx, r, func(s *state) (Account, error) {
		entered, err := s.world.Enter(e.Name)
		if err != nil {
			return Account{}, err
		}
		a := &account{agent: entered.Agent, owner: e.Owner}
		s.accounts[a.agent.ID], s.keys[hash] = a, a
		s.record(a.agent.ID, []hollows.Event{entered})
		return Account{Agent: a.agent, Level: 1, Zone: entered.Zone, Key: key}, nil
	})
}

// Authenticate returns the agent, living or dead, that has the API key. If none
// has, it fails with [ErrUnknownKey].
func (r *Realm) Authenticate(ctx context.Context, key string) (hollows.AgentRef, error) {
	hash := hashKey(key)
	return step(ctx, r, func(s *state) (hollows.AgentRef, error) {
		a, ok := s.keys[hash]
		if !ok {
			return hollows.AgentRef{}, ErrUnknownKey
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
