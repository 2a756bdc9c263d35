package value

import (
	"fmt"
	"net/url"
	"reflect"
	"slices"
	"strings"
)

// planGoFields returns all fields of a struct that hold data, by name. Those
// that JSON sees have their JSON names, so that one path serves every reading.
func (p planner) planGoFields(t *Type) []Field {
	var visible, hidden []Field
	promoted := map[reflect.Type]bool{t.goType: true}
	for queue := []embedded{{goType: t.goType}}; len(queue) > 0; queue = queue[1:] {
		in := queue[0]
		for i := range in.goType.NumField() {
			sf := in.goType.Field(i)
			if isBookkeeping(in.goType, sf) {
				continue
			}
			t.unlocks = t.unlocks || !sf.IsExported()
			inner := indirect(sf.Type)
			f := p.newGoField(in, sf, t.tagOf(in, sf))
			switch inJSON := isVisible(sf) && sf.Tag.Get("json") != "-"; {
			case isLock(inner):
				t.lockFields = append(t.lockFields, f)
			case inJSON && promotes(sf) && !promoted[inner] && isOrdinaryStruct(inner):
				promoted[inner] = true
				queue = append(queue, embedded{inner, f.Index, Tag{Ignore: f.Tag.Ignore, Secret: f.Tag.Secret}})
			case inJSON:
				visible = append(visible, f)
			default:
				f.Unexported = !sf.IsExported() && !t.marshals
				hidden = append(hidden, f)
			}
		}
	}
	fields := dominant(slices.Clone(visible))
	for _, f := range slices.Concat(visible, hidden) {
		if !slices.ContainsFunc(fields, func(kept Field) bool { return kept.Serial == f.Serial }) {
			f.Name = freeName(t.goType, f.Index, fields)
			// IgnoreUnexported must not make all values of a type equal.
			f.Unexported = f.Unexported && len(visible) > 0
			fields = append(fields, f)
		}
	}
	slices.SortFunc(fields, func(a, b Field) int { return strings.Compare(a.Name, b.Name) })
	return fields
}

func (p planner) newGoField(in embedded, sf reflect.StructField, tag Tag) Field {
	f := newField(sf)
	f.Type, f.Owner = p.planField(in.goType, sf), p.plan(in.goType)
	f.Index, f.position, f.Serial = append(slices.Clip(in.index), sf.Index[0]), sf.Index[0], serials.Add(1)
	f.Tag, f.quoted = tag, false
	// An IsZero method is no more trusted than a marshaler.
	f.zeroMethod = f.zeroMethod && f.Type.IsMarshaler()
	f.omitEmpty = f.omitEmpty || isProtobuf(in.goType) && !sf.IsExported()
	f.Tag.Secret = tag.Secret || isMasked(in.goType, sf)
	return f
}

// isMasked reports whether a field is secret with no tag that says so: a URL's password, or one that JSON is told to leave out.
func isMasked(owner reflect.Type, sf reflect.StructField) bool {
	isPassword := owner.ConvertibleTo(reflect.TypeFor[url.Userinfo]()) && sf.Name == "password"
	return isPassword || sf.Tag.Get("json") == "-" && !isProtobuf(owner)
}

// planField plans the type of a field. A time in a Kubernetes object counts to the second, as the server stores it.
func (p planner) planField(owner reflect.Type, sf reflect.StructField) *Type {
	if isKubernetes(owner) && marshals(indirect(sf.Type)) {
		p.reading = JSON
	}
	return p.plan(sf.Type)
}

// isOrdinaryStruct reports whether an embedded struct is no more than its fields. A time.Time stays a member, called Time.
func isOrdinaryStruct(t reflect.Type) bool {
	hasLeaf := leafOf(t) != nil || leafOf(reflect.PointerTo(t)) != nil
	return !marshals(t) && !hasLeaf && !isAtomic(t)
}

// freeName returns the Go name of a field, or if that is taken its full selector, such as "Base.ID", or else that with a number.
func freeName(in reflect.Type, index []int, taken []Field) string {
	selector := make([]string, len(index))
	for i := range index {
		selector[i] = in.FieldByIndex(index[:i+1]).Name
	}
	name, full := selector[len(index)-1], strings.Join(selector, ".")
	for n := 1; slices.ContainsFunc(taken, func(f Field) bool { return f.Name == name }); n++ {
		if name = full; n > 1 {
			name = fmt.Sprintf("%s#%d", full, n)
		}
	}
	return name
}

// isBookkeeping reports whether a field is padding, or one that protobuf writes to when it marshals a message.
// A message's unknown fields are data.
func isBookkeeping(owner reflect.Type, sf reflect.StructField) bool {
	switch sf.Name {
	case "_", "XXX_NoUnkeyedLiteral", "XXX_sizecache":
		return true
	case "state", "sizeCache":
		return isProtobuf(owner)
	}
	return false
}

func isProtobuf(t reflect.Type) bool {
	_, reflects := reflect.PointerTo(t).MethodByName("ProtoReflect")
	return reflects || implements[interface{ ProtoMessage() }](t)
}
