// Package qualified checks Kubernetes' qualified names, such as example.com/Ready,
// which label keys and condition types must be, and label values.
package qualified

import (
	"errors"
	"strings"
)

// MaxName is the longest label value, and the longest name after a key's '/'.
const MaxName = 63

const maxPrefix = 253

// A Class is a set of kinds of byte. A parser collects the kinds in a word while it looks for the word's end,
// and so validates most words without reading them twice.
type Class uint8

// The kinds of byte. Space and Symbol end a word in a selector.
const (
	Lower Class = 1 << iota
	Upper
	Digit
	Inner // allowed in a name, but not at its ends
	Slash
	Space
	Symbol
	Foreign

	Alphanumeric = Lower | Upper | Digit
)

// ClassOf gives the kind of each byte.
var ClassOf = func() (table [256]Class) {
	for b := range table {
		table[b] = Foreign
	}
	for kind, members := range map[Class]string{
		Lower:  "abcdefghijklmnopqrstuvwxyz",
		Upper:  "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
		Digit:  "0123456789",
		Inner:  "-_.",
		Slash:  "/",
		Space:  " \t\r\n",
		Symbol: "=!(),<>",
	} {
		for _, b := range []byte(members) {
			table[b] = kind
		}
	}
	return table
}()

// A Word is a would-be key or value, with the kinds of byte in it.
type Word struct {
	Text  string
	Holds Class
}

// WordOf classifies the bytes of s.
func WordOf(s string) Word {
	w := Word{Text: s}
	for _, b := range []byte(s) {
		w.Holds |= ClassOf[b]
	}
	return w
}

// CheckValue says why w is no label value, in words that can follow it.
func (w Word) CheckValue() error {
	switch s := w.Text; {
	case s == "":
		return nil
	case w.Holds&^(Alphanumeric|Inner) != 0:
		return errors.New("may hold only ASCII letters, digits, '-', '_' and '.'")
	case len(s) > MaxName:
		return errors.New("is longer than 63 bytes")
	case (ClassOf[s[0]]|ClassOf[s[len(s)-1]])&Inner != 0:
		return errors.New("must begin and end with a letter or a digit")
	}
	return nil
}

// CheckKey says why w is no qualified name, in words that can follow it.
func (w Word) CheckKey() error {
	if w.Holds&Slash != 0 {
		i := strings.IndexByte(w.Text, '/')
		if !isSubdomain(w.Text[:i]) {
			return errors.New("must have a lower-case DNS name of at most 253 bytes before the '/'")
		}
		w = WordOf(w.Text[i+1:])
	}
	if w.Text == "" {
		return errors.New("has no name")
	}
	return w.CheckValue()
}

// isSubdomain follows Kubernetes, which limits the whole name but not the parts between its dots.
func isSubdomain(s string) bool {
	previous := byte('.')
	for _, b := range []byte(s) {
		switch {
		case ClassOf[b]&(Lower|Digit) != 0:
		case b == '-' && previous != '.':
		case b == '.' && previous != '.' && previous != '-':
		default:
			return false
		}
		previous = b
	}
	return previous != '.' && previous != '-' && len(s) <= maxPrefix
}
