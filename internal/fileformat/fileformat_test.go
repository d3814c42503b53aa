package fileformat

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTrimBOM(t *testing.T) {
	assert.Equal(t, "a\ufeff", TrimBOM("\ufeffa\ufeff"))
	assert.Equal(t, []byte("a"), TrimBOM([]byte("a")))
}

func TestHeaderCheck(t *testing.T) {
	broken := errors.New("broken")
	for _, c := range []struct {
		header    Header
		decodeErr error
		want      string
	}{
		{Header{}, broken, "broken"},
		{Header{"ours", 2}, broken, "broken"},
		{Header{"ours", 3}, broken, "version 3 is newer"},
		{Header{"ours", 0}, nil, "no version"},
		{Header{"theirs", 1}, broken, `its format is "theirs"`},
	} {
		assert.ErrorContains(t, c.header.Check("ours", 2, c.decodeErr), c.want)
	}
	assert.NoError(t, Header{"ours", 1}.Check("ours", 2, nil))
}
