package testenv_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/agentworlds/agentworlds/internal/testenv"
)

func TestNodeFindsItsPackages(t *testing.T) {
	const script = `for (const name of ["ws", "viem"]) require.resolve(name); console.log("found")`
	out, err := testenv.Node(t, "--input-type=commonjs", "-e", script).CombinedOutput()
	require.NoError(t, err, "%s", out)
	assert.Equal(t, "found\n", string(out))
}
