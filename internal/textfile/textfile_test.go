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
		"little, no mark":   "a\x00\n\x00\x3d\xd8\x00\xde",
		"big, no mark":      "\x00a\x00\n\xd8\x3d\xde\x00",
	} {
		got, err := Decode([]byte(data))
		require.NoError(t, err, name)
		assert.Equal(t, "a\n😀", string(got), name)
	}
}

func TestDecodeRefuses(t *testing.T) {
	for data, want := range map[string]string{
		"\xff\xfe\n\x00a":               "line 2: the UTF-16 text holds half a character",
		"\xff\xfe\x3d\xd8":              "line 1: the UTF-16 text holds half a character",
		"\xff\xfe\x3d\xd8a\x00":         "line 1: the UTF-16 text holds half a character",
		"\xff\xfe\x00\x00a\x00\x00\x00": "line 1: the file is UTF-32; save it as UTF-8",
	} {
		_, err := Decode([]byte(data))
		assert.EqualError(t, err, want)
	}
}
