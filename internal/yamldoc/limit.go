package yamldoc

import (
	"fmt"
	"unicode/utf8"

	"github.com/steady/steady/internal/textpos"
)

// Limits bound the entries that [Documents] reads, and so its memory. An entry is a key, an item or a comment.
// Zero is no limit.
type Limits struct{ File, Document int }

// CheckEntries refuses a text with more keys and items than limit.
//
// Two bytes can make an entry, on which the YAML library spends up to a kilobyte, and the library cannot be stopped.
// So this counts the punctuation that may start an entry, wherever it stands.
func CheckEntries(text string, limit int) error {
	if i := pastLimit(text, limit, false); i >= 0 {
		return textpos.Error(text, i, fmt.Sprintf("keys and items pass the limit of %d", limit))
	}
	return nil
}

// check applies the limits to a file of YAML before any of it is parsed.
func (l Limits) check(text string) error {
	for p := range pieces(text) {
		if i := pastLimit(p.text, l.Document, true); i >= 0 {
			return textpos.Error(text, p.offset+i, l.documentTooLarge())
		}
	}
	return l.checkFile(text)
}

func (l Limits) checkFile(text string) error {
	if i := pastLimit(text, l.File, false); i >= 0 {
		return textpos.Error(text, i, fmt.Sprintf("the file passes the limit of %d keys and items; split it", l.File))
	}
	return nil
}

func (l Limits) documentTooLarge() string {
	return fmt.Sprintf("a document passes the limit of %d keys, items and comments; give each object its own", l.Document)
}

// pastLimit returns the offset of the first entry past limit, or -1.
func pastLimit(text string, limit int, countComments bool) int {
	if limit == 0 {
		return -1
	}
	isGap := func(i int) bool { return i < 0 || i == len(text) || text[i] <= ' ' || text[i] >= utf8.RuneSelf }
	entries := 0
	for i := range len(text) {
		switch text[i] {
		case ',', '[', '{':
			entries++
		case '-', ':', '?':
			if isGap(i + 1) {
				entries++
			}
		case '#':
			if countComments && isGap(i-1) {
				entries++
			}
		}
		if entries > limit {
			return i
		}
	}
	return -1
}
