// Package printable makes untrusted text safe and short enough for one line of a log or terminal.
package printable

import (
	"math"
	"strconv"
	"strings"
	"unicode/utf8"
)

// MaxName is the length of the longest name that Kubernetes allows.
const MaxName = 253

// Name is [Line] for the name of something.
func Name(s string) string { return Line(s, MaxName) }

// Line escapes what is not printable, invalid UTF-8 included, as Go does, and then cuts the text with "...".
// It reads no more of s than it shows.
func Line(s string, limit int) string {
	var out strings.Builder
	for s != "" && out.Len() <= limit {
		r, size := utf8.DecodeRuneInString(s)
		char := s[:size]
		if !strconv.IsPrint(r) || r == utf8.RuneError {
			char = strings.Trim(strconv.Quote(char), `"`)
		}
		out.WriteString(char)
		s = s[size:]
	}
	return Cut(out.String(), limit, "...")
}

// Escape is like [Line] with no limit, but keeps tabs, which indent the lines of a file.
func Escape(s string) string {
	parts := strings.Split(s, "\t")
	for i, part := range parts {
		parts[i] = Line(part, math.MaxInt)
	}
	return strings.Join(parts, "\t")
}
