package value

import (
	"fmt"
	"reflect"
	"time"
)

// Edit calls f with a member of an object, which f may set. Null becomes an
// object first, and a member of a map that f leaves nil is deleted.
func (r Ref) Edit(name string, f func(member Ref) error) error {
	if _, ok := r.Member(name); !ok {
		return fmt.Errorf("no field has the JSON name %q in %v", name, r)
	}
	if kind := r.Kind(); kind != Object && kind != Null {
		return fmt.Errorf("cannot store %q in %v", name, r)
	}
	return edit(r.rv, func(rv reflect.Value) error {
		switch {
		case rv.Kind() == reflect.Struct:
			return editField(rv, TypeOf(rv.Type()).fieldIndex(name), f)
		case !treeType.goType.AssignableTo(rv.Type()):
			return fmt.Errorf("cannot store %q in %v", name, rv.Type())
		case rv.IsNil():
			rv.Set(reflect.MakeMap(treeType.goType))
		}
		tree := treeOf(Ref{rv}.held())
		member := tree[name]
		err := f(Ref{reflect.ValueOf(&member).Elem()})
		tree[name] = member
		if member == nil {
			delete(tree, name)
		}
		return err
	})
}

// edit calls f with what rv holds behind pointers and interfaces, in a form that
// can be set. Nil pointers are filled in; a nil interface is passed as it is.
func edit(rv reflect.Value, f func(reflect.Value) error) error {
	switch {
	case rv.Kind() == reflect.Pointer:
		if rv.IsNil() {
			if !rv.CanSet() {
				return fmt.Errorf("cannot fill in the unexported embedded %v", rv.Type())
			}
			rv.Set(reflect.New(rv.Type().Elem()))
		}
		return edit(rv.Elem(), f)
	case rv.Kind() == reflect.Interface && !rv.IsNil():
		content := addressOf(rv.Elem()).Elem()
		defer rv.Set(content)
		return edit(content, f)
	}
	return f(rv)
}

func editField(rv reflect.Value, index []int, f func(Ref) error) error {
	if len(index) == 1 {
		return f(Ref{rv.Field(index[0])})
	}
	return edit(rv.Field(index[0]), func(embedded reflect.Value) error { return editField(embedded, index[1:], f) })
}

// EditItems replaces a list with its items at the positions in keep, where Len
// stands for a new item, once f has edited them. The slice is new, so that a
// shallow copy of the object keeps the old one. Null becomes a []any.
func (r Ref) EditItems(keep []int, f func(list Ref) error) error {
	return edit(r.rv, func(rv reflect.Value) error {
		old := Ref{rv}
		if old.Kind() == Null {
			old = RefOf([]any{})
		}
		list := reflect.MakeSlice(old.rv.Type(), len(keep), len(keep))
		if !list.Type().AssignableTo(rv.Type()) {
			return fmt.Errorf("cannot store a list in %v", rv.Type())
		}
		for to, from := range keep {
			list.Index(to).Set(old.Index(from).rv)
		}
		err := f(Ref{list})
		if err == nil {
			rv.Set(list)
		}
		return err
	})
}

// Set stores a string, an int64 or a time in a member, as its type holds that,
// and nil as a zero value. An interface gets what decoded JSON would hold.
func (r Ref) Set(x any) error {
	t, isTime := x.(time.Time)
	if isTime {
		x = t.Format(time.RFC3339)
	}
	fresh := reflect.New(r.rv.Type()).Elem() // A pointer is replaced, since what it points to may be shared.
	err := edit(fresh, func(rv reflect.Value) error {
		switch text, isText := x.(string); {
		case isTime && innerTime(rv).IsValid():
			innerTime(rv).Set(reflect.ValueOf(t))
		case isText && rv.Kind() == reflect.String:
			rv.SetString(text)
		case TypeOf(rv.Type()).build(rv, Of(x), nil) != nil:
			return fmt.Errorf("%v cannot hold %v", rv.Type(), x)
		}
		return nil
	})
	if err == nil {
		r.rv.Set(fresh)
	}
	return err
}

// Save copies what r holds, and returns a function that puts the copy in a
// member. What JSON does not see, such as a client, is shared and not copied.
func (r Ref) Save() (restore func(member Ref) error, err error) {
	var saved reflect.Value
	if r.rv.IsValid() {
		saved = reflect.New(r.rv.Type()).Elem()
		err = TypeOf(r.rv.Type()).clone(saved, r.rv, descent{shareHidden: true})
	}
	return func(member Ref) error {
		member.rv.SetZero()
		if saved.IsValid() && saved.Type().AssignableTo(member.rv.Type()) {
			member.rv.Set(saved)
		}
		return nil
	}, err
}

// Addr returns what r holds, by pointer if it can: marshalers may have pointer receivers.
func (r Ref) Addr() any {
	switch {
	case !r.rv.IsValid():
		return nil
	case r.rv.CanAddr():
		return r.rv.Addr().Interface()
	}
	return r.rv.Interface()
}
