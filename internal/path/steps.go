package path

import "slices"

// Path is the place of one value, printed and as steps. The zero Path is the root.
type Path struct {
	Place Place
	Steps []Step
}

// Member returns the path of a member of p.
func (p Path) Member(name string) Path {
	return Path{p.Place.Member(name), append(slices.Clip(p.Steps), Step{Kind: Member, Name: Glob{name}})}
}

// Match returns the path of the item of p whose fields have these values.
func (p Path) Match(fields, values []string) Path {
	keys := make([]Key, len(fields))
	for i, field := range fields {
		keys[i] = Key{field, Glob{values[i]}}
	}
	return Path{p.Place.Match(fields, values), append(slices.Clip(p.Steps), Step{Kind: Match, Keys: keys})}
}
