package value

import (
	"encoding/json"
	"reflect"
	"slices"
)

// IsDecoded reports whether v is decoded JSON throughout, so that its Go types say nothing that its JSON does not.
// A value with a cycle, or whose shared parts would unfold without measure, is not.
func (v Value) IsDecoded() bool {
	switch {
	case v.t == nil || v.t.goType == reflect.TypeFor[json.RawMessage]():
		return true
	case v.t.class == builtClass:
		return v.IsEmptyObject() && v.origin().t != nil && v.origin().t.goType == treeType.goType
	case v.t.class == unstructuredClass:
		return holdsDecoded(v.tree(), 0, new(visitLog))
	}
	return v.t.goType != nil && isDecoded(v.t.goType) && holdsDecoded(v.rv.Interface(), 0, new(visitLog))
}

func holdsDecoded(x any, depth int, log *visitLog) bool {
	switch x.(type) {
	case nil, string, bool, int, int64:
		return true
	}
	rv := reflect.ValueOf(x)
	switch kind := rv.Kind(); {
	case kind != reflect.Map && kind != reflect.Slice:
		return isDecoded(rv.Type()) && Of(x).Err() == nil
	case depth > MaxDepth || log.unfolds(rv):
		return false
	}
	isOther := func(part any) bool { return !holdsDecoded(part, depth+1, log) }
	switch x := x.(type) {
	case map[string]any:
		for _, member := range x {
			if isOther(member) {
				return false
			}
		}
		return true
	case []any:
		return !slices.ContainsFunc(x, isOther)
	}
	// The keys of a map[string][]string count even where it has no values, which JSON does not show.
	if !isDecoded(rv.Type()) || rv.Kind() == reflect.Map && hasElem(rv.Type().Elem().Kind()) {
		return false
	}
	for _, part := range rv.Seq2() {
		if isOther(part.Interface()) {
			return false
		}
	}
	return true
}

// NamesHiddenField reports whether decoded JSON has a member that is a field of t, but not in t's JSON.
// Such a value was written for t's fields, as map[string]any{"port": 80} is for struct{ port int }.
func (t *Type) NamesHiddenField(decoded Value) bool {
	if t == nil || t.Redacts() {
		return false
	}
	if slices.ContainsFunc(decoded.Items(), t.Elem().NamesHiddenField) {
		return true
	}
	return slices.ContainsFunc(decoded.Members(nil), func(m Member) bool {
		if f := t.Field(m.Name); f != nil {
			return TypeOf(t.goType).Field(m.Name) == nil || f.Type.Concrete().NamesHiddenField(m.Value)
		}
		return t.Elem().NamesHiddenField(m.Value)
	})
}

// HidesFromJSON reports whether two values of t, a plan of [GoFields], can differ and yet have the same JSON.
func (t *Type) HidesFromJSON() bool { return t.hidesFromJSON(map[*Type]bool{}) }

func (t *Type) hidesFromJSON(seen map[*Type]bool) bool {
	switch {
	case t == nil || seen[t] || t.reading == JSON || t.leaf == &timeLeaf:
		return false
	case t.class == interfaceClass, t.marshals, t.leaf != nil:
		return true
	case isKubernetes(t.goType) && t.class != unstructuredClass:
		return false
	}
	seen[t] = true
	if t.IsMap() && hasElem(t.elem.goKind) || t.elem.hidesFromJSON(seen) {
		return true
	}
	return t.class == unstructuredClass || slices.ContainsFunc(t.fields, func(f Field) bool {
		return !f.Tag.Ignore && (TypeOf(t.goType).Field(f.Name) == nil || f.Type.hidesFromJSON(seen))
	})
}
