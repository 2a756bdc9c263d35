package yamldoc

import (
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
)

var messagePrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

// locate words an error of the library anew.
func (p piece) locate(err error) error {
	cause := messagePrefix.ReplaceAllString(err.Error(), "")
	switch {
	case strings.HasPrefix(cause, "unknown anchor"): // the one message that quotes the text
		cause = noAnchor
	case cause == "found unexpected end of stream":
		cause = "a quote is never closed"
	}
	line := p.lines + faultLine(p.text)
	return fmt.Errorf("line %d: %s%s", line, cause, p.slip(line))
}

// faultLine returns the line at which a text goes wrong. The library's own message names the start of the enclosing
// block, which may be far above. So this starts where the library stopped reading, and drops lines from the end for as
// long as the message stays the same.
func faultLine(text string) int {
	text = "\n" + text // in its first line, the library would name another place
	r := lineReader{text: text}
	_, want := parse(&r, math.MaxInt)
	line := len(r.ends) - 1
	budget := 16 << 20 // bytes to parse again; past it, the line may come out late
	for step := 1; step > 0 && budget > 0; {
		var got error
		if step < line {
			budget -= r.ends[line-step]
			_, got = parse(strings.NewReader(text[:r.ends[line-step]]), math.MaxInt)
		}
		if got != nil && want != nil && got.Error() == want.Error() {
			line, step = line-step, step*2
		} else {
			step /= 2
		}
	}
	return max(line, 1)
}

// A lineReader gives out one line at a time, and so shows how far the library has read.
type lineReader struct {
	text string
	pos  int
	ends []int // of the lines that have been started
}

func (r *lineReader) Read(p []byte) (int, error) {
	if r.pos == len(r.text) {
		return 0, io.EOF
	}
	if r.pos == 0 || r.pos == r.ends[len(r.ends)-1] {
		line, _, _ := strings.Cut(r.text[r.pos:], "\n")
		r.ends = append(r.ends, min(r.pos+len(line)+1, len(r.text)))
	}
	n := copy(p, r.text[r.pos:r.ends[len(r.ends)-1]])
	r.pos += n
	return n, nil
}

// slip names a slip of pasting at or just above a fault, in words to put after the error.
func (p piece) slip(fault int) string {
	const reach = 3
	number := p.lines
	for line := range strings.Lines(p.text) {
		number++
		switch line = strings.TrimLeft(line, " "); {
		case number < fault-reach || number > fault:
		case strings.HasPrefix(line, "\t"):
			return fmt.Sprintf(" (line %d is indented with a tab)", number)
		case strings.Contains(line, "\u00a0"):
			return fmt.Sprintf(" (line %d holds a no-break space)", number)
		case strings.HasPrefix(line, "```"):
			return fmt.Sprintf(" (line %d is a Markdown fence)", number)
		case strings.HasPrefix(line, "//"), strings.HasPrefix(line, "/*"):
			return fmt.Sprintf(" (line %d looks like a comment: JSON has none, and YAML's start with #)", number)
		}
	}
	return ""
}
