package textfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecodeUnmarked(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":             "a\n😀",
		"UTF-8 with a mark": "\xef\xbb\xbfa\n😀",
		"little endian":     "\xff\xfea\x00\n\x00\x3d\xd8\x00\xde",
		"big endian":        "\xfe\xff\x00a\x00\n\xd8\x3d\xde\x00",
		"little, no mark":   "a\x00\n\x00\x3d\xd8\x00\xde",
		"big, no mark":      "\x00a\x00\n\xd8\x3d\xde\x00",
	} {
		got, err := DecodeUnmarked([]byte(data))
		require.NoError(t, err, name)
		assert.Equal(t, "a\n😀", string(got), name)
	}
}

func TestDecodeDoesNotGuess(t *testing.T) {
	for _, data := range []string{"", "a", "a\x00\n\x00", "caf\xe9"} {
		got, err := Decode([]byte(data))
		require.NoError(t, err)
		assert.Equal(t, data, string(got))
	}
}
