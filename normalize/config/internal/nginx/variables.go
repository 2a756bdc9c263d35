package nginx

import (
	"strings"

	"github.com/steady/steady/normalize/config/internal/source"
)

// variables knows which variables of a file have a value that depends on when they are read.
type variables struct {
	captures map[string]bool // set by the named groups of regular expressions
	relayed  bool            // some variable may be computed from a response header
}

const sentPrefix = "sent_http_"

// note learns from one line of the file.
func (v *variables) note(line string) {
	if strings.IndexByte(line, '?') >= 0 {
		v.noteCaptures(line)
	}
	for name := range source.Variables(line) {
		if isSent(name) {
			reader, _ := cutWord(line)
			v.relayed = v.relayed || reader != "add_header" && reader != "log_format"
			return
		}
	}
}

func (v *variables) noteCaptures(line string) {
	for _, group := range strings.Split(line, "(?")[1:] {
		group = strings.TrimPrefix(group, "P")
		if rest := strings.TrimLeft(group, `<\'`); rest != group {
			if v.captures == nil {
				v.captures = map[string]bool{}
			}
			v.captures[strings.ToLower(source.Identifier(rest))] = true
		}
	}
}

func (v *variables) isCapture(name string) bool {
	return name[0] <= '9' || len(v.captures) > 0 && v.captures[strings.ToLower(name)]
}

// unsteady reports whether a header's value may depend on the headers before it: by reading one, or by reading
// a capture, which a map that an earlier header used may have overwritten.
func (v *variables) unsteady(value string) bool {
	for name := range source.Variables(value) {
		if v.relayed || isSent(name) || v.isCapture(name) {
			return true
		}
	}
	return false
}

func isSent(name string) bool {
	return len(name) >= len(sentPrefix) && strings.EqualFold(name[:len(sentPrefix)], sentPrefix)
}
