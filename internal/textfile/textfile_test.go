package textfile

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDecode(t *testing.T) {
	for name, data := range map[string]string{
		"UTF-8":             "a\n😀",
		"UTF-8 with a mark": "\xef\xbb\xbfa\n😀",
		"little endian":     "\xff\xfea\x00\n\x00\x3d\xd8\x00\xde",
		"big endian":        "\xfe\xff\x00a\x00\n\xd8\x3d\xde\x00",
	} {
		got, err := Decode([]byte(data))
		require.NoError(t, err, name)
		assert.Equal(t, "a\n😀", string(got), name)
	}
}

func TestDecodeDoesNotGuess(t *testing.T) {
	for _, data := range []string{"", "a", "caf\xe9"} {
		got, err := Decode([]byte(data))
		require.NoError(t, err)
		assert.Equal(t, data, string(got))
	}
	for _, data := range []string{"a\x00\n\x00", "\x00a\x00\n", "\xe9\x00\n\x00"} {
		_, err := Decode([]byte(data))
		assert.ErrorContains(t, err, "UTF-16 without a byte order mark; save the file as UTF-8")
	}
}

func TestDecodeLosesNothing(t *testing.T) {
	for name, data := range map[string]string{
		"an odd byte":         "\xff\xfea\x00\n\x00b",
		"a first half":        "\xff\xfea\x00\n\x00\x3d\xd8b\x00",
		"a last first half":   "\xfe\xff\xd8\x3d\xde\x00\x00\n\xd8\x3d",
		"a second half":       "\xff\xfea\x00\n\x00\x00\xdeb\x00",
		"after a true U+FFFD": "\xff\xfe\xfd\xff\n\x00\x00\xde\x00\xde",
	} {
		_, err := Decode([]byte(data))
		assert.EqualError(t, err, "line 2, column 1: the UTF-16 text holds half a character", name)
	}
	for _, data := range []string{"\xff\xfe\x3d\xd8\x00\xde\xfd\xff", "\xfe\xff\xd8\x3d\xde\x00\xff\xfd"} {
		got, err := Decode([]byte(data))
		require.NoError(t, err)
		assert.Equal(t, "😀\ufffd", string(got))
	}
}
