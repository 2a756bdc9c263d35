package printable_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/internal/printable"
)

func TestLine(t *testing.T) {
	for _, test := range []struct {
		text  string
		limit int
		want  string
	}{
		{`say "é"`, 8, `say "é"`},
		{"\x1b[2J\r\n\t\x00\x7f", 80, `\x1b[2J\r\n\t\x00\x7f`},
		{"\u0085\u202e\u2028", 80, `\u0085\u202e\u2028`},
		{"\xff\ufffd", 80, `\xff` + "\ufffd"},
		{"abcdefg", 6, "abc..."},
		{"éééé", 6, "é..."},
		{"\n\n\n\n", 7, `\n\n...`},
		{"abcd", -1, "..."},
	} {
		assert.Equal(t, test.want, printable.Line(test.text, test.limit), "%q", test.text)
	}
}

func TestCut(t *testing.T) {
	assert.Equal(t, "éé", printable.Cut("éé", 4, "…"))
	assert.Equal(t, "é…", printable.Cut("éééé", 6, "…"))
	assert.Equal(t, "é", printable.Cut("éé", 3, ""))
}

func TestList(t *testing.T) {
	letter := func(i int) string { return "abcde"[i : i+1] }
	assert.Empty(t, printable.List(0, 3, letter))
	assert.Equal(t, "a, b, c", printable.List(3, 3, letter))
	assert.Equal(t, "a, b, c and 2 more", printable.List(5, 3, letter))
}
