package kadi

import (
	"crypto/ed25519"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The TypeScript client gives the same values for this seed and nonce.
func TestIdentityMatchesOtherClients(t *testing.T) {
	signed := sign(ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), "abc")
	assert.Equal(t, "MCowBQYDK2VwAyEAO2onvM62pC1io6jQKm8Nc2UyFXcd4kOmOsBIoYtZ2ik=", signed.PublicKey)
	assert.Equal(t, "iF37B8qyeW65YFMaLwm5cq1ZuXuxJb71/doIVda+vr8kRH5wX6EVdWOd85bCAcz1KhoWsBSnovDOc6ehYXVzCA==", signed.Signature)
	key, err := signed.verify("abc")
	require.NoError(t, err)
	assert.Equal(t, "f481a16069db994a", AgentID(key))
}
