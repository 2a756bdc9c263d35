package nginx

import (
	"strings"

	"github.com/steady/steady/normalize/config/internal/source"
)

// variables knows which variables of a file have a value that depends on when they are read, as $sent_http_vary
// does on the add_header lines so far, and $1 on the latest match.
// It learns as the file is read, so its answers may turn out wrong; see finish.
type variables struct {
	captures map[string]bool // by name, in lower case: true if a regular expression sets it, false if taken for unset
	mapReads map[string]bool // what maps read, other than the captures of the key that matched
	relayed  bool            // some variable may be computed from a response header, or from a capture
	stale    bool            // a name that was taken for no capture is one
}

const sentPrefix = "sent_http_"

// note learns from one line of the file.
func (v *variables) note(directive, line string) {
	if strings.IndexByte(line, '?') >= 0 {
		v.noteCaptures(line)
	}
	if strings.IndexByte(line, '$') < 0 || directive == "add_header" || directive == "log_format" {
		return
	}
	for name := range source.Variables(line) {
		v.relayed = v.relayed || isSent(name)
	}
}

func (v *variables) noteCaptures(line string) {
	for _, group := range strings.Split(line, "(?")[1:] {
		group = strings.TrimPrefix(group, "P")
		if rest := strings.TrimLeft(group, `<\'`); rest != group {
			name := strings.ToLower(source.Identifier(rest))
			if captured, asked := v.captures[name]; asked && !captured {
				v.stale = true
			}
			v.captures[name] = true
		}
	}
}

// noteMap learns from the source of a map, or from the value for one of its keys.
func (v *variables) noteMap(key, value string) {
	capturing := strings.HasPrefix(key, "~") && strings.Contains(key, "(")
	groups := map[string]bool{}
	if capturing {
		for _, part := range strings.Split(key, "<")[1:] {
			if name, _, closed := strings.Cut(part, ">"); closed {
				groups[name] = true
			}
		}
	}
	for name := range source.Variables(value) {
		if own := groups[name] || capturing && name[0] <= '9'; !own {
			v.mapReads[strings.ToLower(name)] = true
		}
	}
}

// finish ends a reading. It reports whether an earlier answer may be wrong, so that the file must be read again.
func (v *variables) finish() (misjudged bool) {
	for name := range v.mapReads {
		v.relayed = v.relayed || v.captures[name] || name[0] <= '9'
	}
	return v.stale || v.relayed
}

func (v *variables) isCapture(name string) bool {
	name = strings.ToLower(name)
	captured, asked := v.captures[name]
	if !asked {
		v.captures[name] = false
	}
	return captured || name[0] <= '9'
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
