package linediff

import "github.com/steady/steady/internal/printable"

// Excerpt cuts s to about width bytes, keeping in sight the place where it first differs from other.
func Excerpt(s, other string, width int) string {
	if len(s) <= width {
		return s
	}
	common := 0
	for common < min(len(s), len(other)) && s[common] == other[common] {
		common++
	}
	prefix := ""
	if common > width*3/4 {
		prefix, s = "…", s[printable.CharStart(s, common-width/4):]
	}
	return prefix + printable.Cut(s, width, "…")
}
