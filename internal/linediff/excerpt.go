package linediff

import "unicode/utf8"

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
		prefix, s = "…", s[boundary(s, common-width/4):]
	}
	return prefix + Cut(s, width)
}

// Cut shortens s to at most limit bytes, ending it with an ellipsis if it was longer.
func Cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return s[:boundary(s, limit-len("…"))] + "…"
}

// boundary moves i back to the start of a character.
func boundary(s string, i int) int {
	for back := 0; back < utf8.UTFMax-1 && i > 0 && !utf8.RuneStart(s[i]); back++ {
		i--
	}
	return i
}
