package value

import (
	"iter"
	"maps"
)

// Names yields the names of an object's members in any order. For decoded JSON that is quicker than [Value.Members].
func (v Value) Names() iter.Seq[string] {
	return func(yield func(string) bool) {
		if v.t != nil && v.t.class == treeClass {
			maps.Keys(v.tree())(yield)
			return
		}
		for _, m := range v.Members(nil) {
			if !yield(m.Name) {
				return
			}
		}
	}
}

// IsEmptyObject reports whether v is {}.
func (v Value) IsEmptyObject() bool {
	for range v.Names() {
		return false
	}
	return v.Kind() == Object
}
