package printable

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Cut shortens s, between characters, to at most limit bytes. If it drops anything, the result ends in mark, which
// counts towards the limit but is never cut itself.
func Cut(s string, limit int, mark string) string {
	if len(s) <= limit {
		return s
	}
	return s[:CharStart(s, max(0, limit-len(mark)))] + mark
}

// CharStart returns the offset of the character that s[i] belongs to.
func CharStart(s string, i int) int {
	for back := 0; back < utf8.UTFMax-1 && i > 0 && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}

// List joins the first few of n items and counts the rest, as in "a, b, c and 2 more".
func List(n, most int, item func(i int) string) string {
	shown := make([]string, min(n, most))
	for i := range shown {
		shown[i] = item(i)
	}
	return strings.Join(shown, ", ") + AndMore(n-len(shown))
}

// AndMore returns the end of a list that leaves out n items: " and 2 more", or nothing if n is not positive.
func AndMore(n int) string {
	if n <= 0 {
		return ""
	}
	return " and " + strconv.Itoa(n) + " more"
}
