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
// A NUL is an error, since neither JSON nor YAML allows one.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if mark := string(data[:min(len(data), 2)]); err == nil && (mark == "\xff\xfe" || mark == "\xfe\xff") {
		err = checkWhole(string(text), data)
	}
	if i := bytes.IndexByte(text, 0); i >= 0 && err == nil {
		err = textpos.Error(string(text), i, "found a NUL byte, as in UTF-16 without a byte order mark; save the file as UTF-8")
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
