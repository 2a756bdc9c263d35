// Package linediff writes short unified diffs of text, for people.
package linediff

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/printable"
)

const (
	context  = 2   // unchanged lines around an edit
	maxLines = 100 // of one diff
	maxWidth = 160 // bytes of one line
)

// Unified returns the lines of a diff from a to b, safe to print. Each hunk is
// headed by the blocks that enclose it, and by its line numbers if numbered is set.
//
// It compares the texts as they are, and prints what mask makes of them, which must have the same lines.
func Unified(a, b string, mask func(text string) string, numbered bool) []string {
	p := printer{numbered: numbered}
	// "No newline at end of file" is printed only if the two texts differ in that.
	p.marksEnd = a != "" && b != "" && strings.HasSuffix(a, "\n") != strings.HasSuffix(b, "\n")
	p.a, p.b = p.split(mask(a)), p.split(mask(b))
	for edits := match(p.split(a), p.split(b)); len(edits) > 0; {
		n := 1
		for n < len(edits) && edits[n].a0-edits[n-1].a1 <= 2*context {
			n++
		}
		p.hunk(edits[:n])
		edits = edits[n:]
	}
	if p.omitted > 0 {
		p.out = append(p.out, "…"+printable.AndMore(p.omitted)+" changed lines")
	}
	return p.out
}

type printer struct {
	a, b               []string
	numbered, marksEnd bool
	out                []string
	omitted            int
}

func (p *printer) split(text string) []string {
	lines := slices.Collect(strings.Lines(text))
	if last := len(lines) - 1; !p.marksEnd && last >= 0 && !strings.HasSuffix(text, "\n") {
		lines[last] += "\n"
	}
	return lines
}

func (p *printer) hunk(edits []edit) {
	first, last := edits[0], edits[len(edits)-1]
	before, after := min(context, first.a0), min(context, len(p.a)-last.a1)
	if len(p.out) < maxLines {
		p.out = append(p.out, p.header(edit{first.a0 - before, last.a1 + after, first.b0 - before, last.b1 + after}, first))
	}
	at := first.a0 - before
	for _, e := range edits {
		p.lines(" ", p.a[at:e.a0], nil)
		p.lines("-", p.a[e.a0:e.a1], p.b[e.b0:e.b1])
		p.lines("+", p.b[e.b0:e.b1], p.a[e.a0:e.a1])
		at = e.a1
	}
	p.lines(" ", p.a[at:at+after], nil)
}

// lines prints lines, each cut around where it differs from its counterpart.
func (p *printer) lines(sign string, lines, counterparts []string) {
	for i, line := range lines {
		// Of a long run only the start is shown, to leave room for what replaces it.
		if len(p.out) >= maxLines || i >= maxLines/2 {
			if sign != " " {
				p.omitted += len(lines) - i
			}
			return
		}
		other := ""
		if i < len(counterparts) {
			other = counterparts[i]
		}
		text, terminated := strings.CutSuffix(line, "\n")
		p.out = append(p.out, sign+printable.Escape(Excerpt(text, other, maxWidth)))
		if !terminated && p.marksEnd {
			p.out = append(p.out, `\ No newline at end of file`)
		}
	}
}

func (p *printer) header(span, first edit) string {
	lines, at := p.a, first.a0
	if first.a0 == first.a1 {
		lines, at = p.b, first.b0
	}
	header := "@@"
	if p.numbered {
		header += fmt.Sprintf(" -%s +%s @@", lineRange(span.a0, span.a1), lineRange(span.b0, span.b1))
	}
	if blocks := enclosing(lines, at); blocks != "" {
		header += " " + printable.Escape(Excerpt(blocks, "", maxWidth))
	}
	return header
}

func lineRange(start, end int) string {
	return fmt.Sprintf("%d,%d", min(start+1, end), end-start)
}
