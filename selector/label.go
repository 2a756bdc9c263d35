package selector

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/printable"
)

// Labels are the labels of an object, or the selector of a Service.
type Labels = map[string]string

// Validate returns nil if Kubernetes accepts l as labels, and otherwise an error that names each bad key and value.
func Validate(l Labels) error {
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(l)) {
		if err := checkLabel(key, l[key]); err != nil {
			errs = append(errs, fmt.Errorf("selector: %w", err))
		}
	}
	return errors.Join(errs...)
}

const (
	maxValue  = 63 // also the longest name in a key
	maxPrefix = 253
)

var (
	errEmpty      = errors.New("has no name")
	errLong       = errors.New("is longer than 63 bytes")
	errCharacters = errors.New("may hold only ASCII letters, digits, '-', '_' and '.'")
	errEnds       = errors.New("must begin and end with a letter or a digit")
	errPrefix     = errors.New("must have a lower-case DNS name of at most 253 bytes before the '/'")
)

// A class is a set of kinds of byte. The parser collects the kinds in a word while it looks for the word's end,
// and so validates most words without reading them twice.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	inner // allowed in a name, but not at its ends
	slash
	space
	symbol
	foreign

	alphanumeric = lower | upper | digit
)

var classOf = func() (table [256]class) {
	for b := range table {
		table[b] = foreign
	}
	for kind, members := range map[class]string{
		lower:  "abcdefghijklmnopqrstuvwxyz",
		upper:  "ABCDEFGHIJKLMNOPQRSTUVWXYZ",
		digit:  "0123456789",
		inner:  "-_.",
		slash:  "/",
		space:  " \t\r\n",
		symbol: "=!(),<>",
	} {
		for _, b := range []byte(members) {
			table[b] = kind
		}
	}
	return table
}()

// A word is a would-be key or value, with the kinds of byte in it.
type word struct {
	text  string
	holds class
}

func wordOf(s string) word {
	w := word{text: s}
	for _, b := range []byte(s) {
		w.holds |= classOf[b]
	}
	return w
}

func (w word) checkValue() error {
	switch s := w.text; {
	case s == "":
		return nil
	case w.holds&^(alphanumeric|inner) != 0:
		return errCharacters
	case len(s) > maxValue:
		return errLong
	case (classOf[s[0]]|classOf[s[len(s)-1]])&inner != 0:
		return errEnds
	}
	return nil
}

func (w word) checkKey() error {
	if w.holds&slash != 0 {
		i := strings.IndexByte(w.text, '/')
		if !isSubdomain(w.text[:i]) {
			return errPrefix
		}
		w = wordOf(w.text[i+1:])
	}
	if w.text == "" {
		return errEmpty
	}
	return w.checkValue()
}

// isSubdomain follows Kubernetes, which limits the whole name but not the parts between its dots.
func isSubdomain(s string) bool {
	previous := byte('.')
	for _, b := range []byte(s) {
		switch {
		case classOf[b]&(lower|digit) != 0:
		case b == '-' && previous != '.':
		case b == '.' && previous != '.' && previous != '-':
		default:
			return false
		}
		previous = b
	}
	return previous != '.' && previous != '-' && len(s) <= maxPrefix
}

func checkLabel(key, value string) error {
	if err := wordOf(key).checkKey(); err != nil {
		return fmt.Errorf("key %s %w", quote(key), err)
	}
	if err := wordOf(value).checkValue(); err != nil {
		return fmt.Errorf("value %s of key %q %w", quote(value), key, err)
	}
	return nil
}

// quote shows untrusted text in an error, escaped and of bounded length.
func quote(s string) string { return strconv.Quote(printable.Cut(s, 80, "...")) }
