package realm

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

const maxClaimBytes = 256

// ErrClaimSpent means that a [Claim] has been used as often as it allows.
var ErrClaimSpent = errors.New("realm: the claim is already spent")

// A Claim is a right to enter that can be used up, such as a payment. Its uses
// are counted by ID, across all the realms that share a database.
type Claim struct {
	// ID names the claim: a transaction's hash, say, or a wallet's place in a
	// treasury. It is 1 to 256 bytes of printable ASCII, compared as bytes.
	ID string
	// Limit is how many agents the ID has paid for in all, those enrolled
	// already included: 1 for a transfer, or the wallet's count in a treasury.
	// It may grow from one enrolment to the next.
	Limit int64
	// Pending says that a payment which would raise Limit is not final yet. The
	// realm ignores it; an adapter uses it to tell the player to wait, not to pay.
	Pending bool
}

// check validates the ID. The zero Claim is valid, and means no claim.
func (c Claim) check() error {
	unprintable := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }
	if c != (Claim{}) && (c.ID == "" || len(c.ID) > maxClaimBytes || strings.ContainsFunc(c.ID, unprintable)) {
		return fmt.Errorf("realm: the claim's ID is %.40q: use 1 to %d bytes of printable ASCII", c.ID, maxClaimBytes)
	}
	return nil
}

// storedUses reads how often a claim has been used. The commit checks again, but
// a failed commit costs a reload, so a spent claim is refused before it.
func (r *Realm) storedUses(ctx context.Context, c Claim) (int64, error) {
	if r.store == nil || c.ID == "" {
		return 0, nil
	}
	attempt, cancel := r.storeContext(ctx, 0)
	defer cancel()
	uses, err := r.store.Spent(attempt, c.ID)
	if err == nil || ctx.Err() != nil {
		return uses, ctx.Err()
	}
	r.config.Logger.ErrorContext(ctx, "realm: the store could not look up a claim", "err", err)
	return 0, unavailable()
}

// spend uses a claim once. stored is the result of storedUses.
func (s *state) spend(c Claim, stored int64) error {
	if c.ID == "" {
		return nil
	}
	uses := max(stored, s.spent[c.ID])
	if uses >= c.Limit {
		return ErrClaimSpent
	}
	s.spent[c.ID] = uses + 1
	s.claims = append(s.claims, c)
	return nil
}
