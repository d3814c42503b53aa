package realm

// A Price says how a player gets a [Claim] on a chain, in a form that a program
// can check before it pays. The realm itself never looks at one.
type Price struct {
	// Method is "contract" to call enter() on the treasury, or "transfer" to
	// send it the fee and name that transaction.
	Method   string `json:"method"`
	ChainID  uint64 `json:"chainId"`
	Treasury string `json:"treasury"`
	// FeeWei is the least transfer, in decimal digits. It is empty for a
	// contract, whose entryFee() has the fee.
	FeeWei string `json:"feeWei,omitempty"`
}
