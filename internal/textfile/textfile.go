// Package textfile turns the bytes of a file into text.
package textfile

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode returns data as UTF-8 without a byte order mark. UTF-16 needs its mark.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return text, err
}

// DecodeUnmarked is like [Decode], but also reads UTF-16 that has no mark and starts with an ASCII character.
// It is only for plugin and fleet, which promise that.
func DecodeUnmarked(data []byte) ([]byte, error) {
	switch {
	case len(data) >= 2 && data[0] != 0 && data[1] == 0:
		data = append([]byte("\xff\xfe"), data...)
	case len(data) >= 2 && data[0] == 0 && data[1] != 0:
		data = append([]byte("\xfe\xff"), data...)
	}
	return Decode(data)
}
