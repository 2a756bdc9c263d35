package tree

import (
	"slices"
	"strconv"
	"strings"
)

// A member is a key and its value, in the order of the text.
type member struct {
	name     string
	unquoted bool // YAML: the name may be read as something other than a string
	key      any  // set in place of name if the key is no text
	value    any
}

const mergeKey = "<<"

func (m member) isMerge() bool { return m.unquoted && m.name == mergeKey }

// spelling tells a key from every other that has a name.
func (m member) spelling() string {
	switch {
	case m.key != nil:
		return "?"
	case m.unquoted:
		return m.name
	}
	return strconv.Quote(m.name)
}

// mapping returns the object for members.
func mapping(members []member) object {
	out := make(object, len(members))
	repeats := map[string][]any{}
	ordinary := true
	for i, m := range members {
		if m.key != nil {
			out[numbered("!key", i)], out[numbered("!value", i)] = m.key, m.value
			ordinary = false
			continue
		}
		name := escapeKey(m.name)
		if m.unquoted {
			out["!unquoted "+m.name] = true
			ordinary = false
		}
		first, repeated := out[name]
		if !repeated {
			out[name] = m.value
			continue
		}
		if repeats[name] == nil {
			repeats[name] = []any{first}
		}
		repeats[name] = append(repeats[name], m.value)
	}
	for name, values := range repeats {
		out[name] = sequence("!occurrence", values)
	}
	if !ordinary {
		markOrder(out, members)
	}
	return out
}

// markOrder records as much of the order of members as some reader depends on.
func markOrder(out object, members []member) {
	spellings := make([]string, len(members))
	for i, m := range members {
		spellings[i] = m.spelling()
	}
	if mayCollide(members) {
		out["!order"] = strings.Join(spellings, ", ")
		return
	}
	// In some readers a merge overrides the keys before it.
	if i := slices.IndexFunc(members, member.isMerge); i > 0 {
		slices.Sort(spellings[:i])
		out["!before "+mergeKey] = strings.Join(spellings[:i], ", ")
	}
}

// mayCollide reports whether a reader may take two keys of different spelling for one, or meets two merges.
func mayCollide(members []member) bool {
	seen := make(map[string]member, len(members))
	for _, m := range members {
		reading, known := m.name, m.key == nil
		if m.unquoted {
			reading, known = keyReading(m.name)
		}
		switch reading { // to Python these are one key
		case "0":
			reading = "false"
		case "1":
			reading = "true"
		}
		other, ok := seen[reading]
		spelledAlike := other.name == m.name && other.unquoted == m.unquoted
		if !known || ok && (m.isMerge() || !spelledAlike) {
			return true
		}
		seen[reading] = m
	}
	return false
}
