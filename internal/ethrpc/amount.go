package ethrpc

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

const decimals = 18

var amountPattern = regexp.MustCompile(`^(\d{0,18})(?:\.(\d{1,18}))?$`)

// ParseAmount converts a positive amount of MON, such as "10" or "0.25", to wei.
func ParseAmount(text string) (*big.Int, error) {
	if parts := amountPattern.FindStringSubmatch(strings.TrimSpace(text)); parts != nil {
		wei, _ := new(big.Int).SetString(parts[1]+parts[2]+strings.Repeat("0", decimals-len(parts[2])), 10)
		if wei.Sign() > 0 {
			return wei, nil
		}
	}
	return nil, fmt.Errorf("%.40q is not an amount of MON above 0, such as 10 or 0.25", text)
}

// FormatAmount writes an amount of wei as MON, with the unit.
func FormatAmount(wei *big.Int) string {
	exact := new(big.Rat).SetFrac(wei, big.NewInt(1e18)).FloatString(decimals)
	return strings.TrimSuffix(strings.TrimRight(exact, "0"), ".") + " MON"
}
