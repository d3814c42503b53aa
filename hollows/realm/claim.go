package realm

import (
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
}

// check accepts the zero Claim, which is none.
func (c Claim) check() error {
	unprintable := func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsPrint(r) }
	if c != (Claim{}) && (c.ID == "" || len(c.ID) > maxClaimBytes || strings.ContainsFunc(c.ID, unprintable)) {
		return fmt.Errorf("realm: the claim's ID is %.40q: use 1 to %d bytes of printable ASCII", c.ID, maxClaimBytes)
	}
	return nil
}
