package ethrpc

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"strings"
)

// WordSize is the size of an argument or a result of a contract's function.
const WordSize = 32

// The selectors of a Hollows treasury's functions.
const (
	Enter           = "\xe9\x7d\xcb\x62" // enter()
	EntryFee        = "\x07\x2e\xa6\x1c" // entryFee()
	GetAgentEntries = "\x64\xda\x98\x55" // getAgentEntries(address)
)

// Data is bytes, written as 0x and hexadecimal digits.
type Data []byte

// UnmarshalJSON refuses null, so that a missing answer is not taken for an empty one.
func (d *Data) UnmarshalJSON(data []byte) error {
	var text string
	if err := json.Unmarshal(data, &text); err != nil {
		return err
	}
	return d.UnmarshalText([]byte(text))
}

func (d Data) String() string { return "0x" + hex.EncodeToString(d) }

// MarshalText writes lower case.
func (d Data) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads any letter case.
func (d *Data) UnmarshalText(text []byte) error {
	digits, prefixed := strings.CutPrefix(strings.ToLower(string(text)), "0x")
	data, err := hex.DecodeString(digits)
	if err != nil || !prefixed {
		return errors.New("want 0x and pairs of hexadecimal digits")
	}
	*d = data
	return nil
}

func decodeFixed(into, text []byte) error {
	var data Data
	if data.UnmarshalText(text) != nil || len(data) != len(into) {
		return fmt.Errorf("want 0x and %d hexadecimal digits", 2*len(into))
	}
	copy(into, data)
	return nil
}

// An Address is an account's or a contract's.
type Address [20]byte

// ParseAddress reads any letter case.
func ParseAddress(text string) (a Address, err error) {
	err = a.UnmarshalText([]byte(text))
	return a, err
}

func (a Address) String() string { return Data(a[:]).String() }

// Word returns the address as an argument of a contract's function.
func (a Address) Word() []byte { return append(make([]byte, WordSize-len(a)), a[:]...) }

// MarshalText writes lower case.
func (a Address) MarshalText() ([]byte, error) { return []byte(a.String()), nil }

// UnmarshalText reads any letter case.
func (a *Address) UnmarshalText(text []byte) error { return decodeFixed(a[:], text) }

// A Hash names a transaction or a block.
type Hash [32]byte

func (h Hash) String() string { return Data(h[:]).String() }

// MarshalText writes lower case.
func (h Hash) MarshalText() ([]byte, error) { return []byte(h.String()), nil }

// UnmarshalText reads any letter case.
func (h *Hash) UnmarshalText(text []byte) error { return decodeFixed(h[:], text) }

// A Quantity is a number from 0 to 2^256-1, written in hexadecimal.
type Quantity struct{ big.Int }

// QuantityOf converts n.
func QuantityOf(n *big.Int) *Quantity {
	var q Quantity
	q.Set(n)
	return &q
}

// MarshalJSON writes a string, where a [big.Int] would write a number.
func (q *Quantity) MarshalJSON() ([]byte, error) { return fmt.Appendf(nil, `"%#x"`, &q.Int), nil }

// UnmarshalJSON refuses null, so that no value is taken for zero.
func (q *Quantity) UnmarshalJSON(data []byte) error {
	digits, prefixed := strings.CutPrefix(strings.TrimSuffix(string(data), `"`), `"0x`)
	if prefixed && len(digits) <= 2*WordSize && !strings.ContainsAny(digits, "+-") {
		if _, ok := q.SetString(digits, 16); ok {
			return nil
		}
	}
	return fmt.Errorf("%.80q is not a quantity", data)
}

// A Message is a call of a contract, or a transaction that is not yet signed.
type Message struct {
	From  Address   `json:"from,omitzero"`
	To    *Address  `json:"to,omitempty"` // nil creates a contract
	Value *Quantity `json:"value,omitempty"`
	Gas   *Quantity `json:"gas,omitempty"`
	Data  Data      `json:"data,omitempty"`
}

// A Receipt tells how a transaction ended, in a block that may not be final.
type Receipt struct {
	Status          Quantity
	BlockNumber     Quantity
	BlockHash       Hash
	ContractAddress Address
}

// Succeeded reports whether the transaction took effect.
func (r *Receipt) Succeeded() bool { return r.Status.Sign() > 0 }
