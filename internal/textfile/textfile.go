// Package textfile turns the bytes of a file into text.
package textfile

import (
	"bytes"
	"unicode/utf16"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/steady/steady/internal/textpos"
)

// Decode returns data as UTF-8 without a byte order mark. UTF-16 needs its mark, and must be whole.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if mark := string(data[:min(len(data), 2)]); err == nil && (mark == "\xff\xfe" || mark == "\xfe\xff") {
		err = checkWhole(string(text), data)
	}
	return text, err
}

// checkWhole refuses a U+FFFD that the file does not hold: the library puts one in place of half a character.
func checkWhole(text string, data []byte) error {
	at, replacement := 2, []byte("\xfd\xff")
	if data[0] == 0xfe { // big endian
		replacement = []byte("\xff\xfd")
	}
	for i, r := range text {
		if r == '\ufffd' && !bytes.HasPrefix(data[at:], replacement) {
			return textpos.Error(text, i, "the UTF-16 text holds half a character")
		}
		at += 2 * utf16.RuneLen(r)
	}
	return nil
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
