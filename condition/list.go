package condition

import (
	"errors"
	"fmt"
	"reflect"
)

// list is a slice of conditions of any shape.
type list struct {
	path  string        // for errors
	items reflect.Value // invalid if there is no list
}

func (l list) len() int {
	if !l.items.IsValid() {
		return 0
	}
	return l.items.Len()
}

// itemFields is the shape of a condition.
var itemFields = [...]struct {
	name, want      string
	fits            func(reflect.Value) bool
	toRead, toWrite bool // whether it is required
}{
	{"type", "a string", isText, true, true},
	{"status", "a string", isText, true, true},
	{"reason", "a string", isText, false, true},
	{"message", "a string", isText, false, true},
	{"lastTransitionTime", "a time", isTime, false, true},
	{"observedGeneration", "an integer", isCount, false, false},
}

// validate checks the shape of the items, though not their values.
func (l list) validate(writing bool) error {
	if !l.items.IsValid() {
		return nil
	}
	if t := l.items.Type().Elem(); t.Kind() != reflect.Interface || t.NumMethod() > 0 {
		if err := validateItem(reflect.Zero(t), writing); err != nil {
			return fmt.Errorf("%s[*]: %w", l.path, err)
		}
		return nil
	}
	for i := range l.len() {
		if item := l.items.Index(i); !item.IsNil() {
			if err := validateItem(item, writing); err != nil {
				return fmt.Errorf("%s[%d]: %w", l.path, i, err)
			}
		}
	}
	return nil
}

func validateItem(v reflect.Value, writing bool) error {
	item := indirect(v)
	if !isObject(item) {
		if item.IsValid() {
			v = item
		}
		return fmt.Errorf("want a struct or a map[string]any for a condition, got %v", v.Type())
	}
	if item.Kind() != reflect.Struct {
		return nil
	}
	for _, f := range &itemFields {
		field, ok := member(item, f.name)
		switch {
		case !ok && (f.toRead || f.toWrite && writing):
			return fmt.Errorf("want a field with the JSON name %q in %v", f.name, item.Type())
		case ok && field.Kind() != reflect.Interface && !f.fits(indirect(field)):
			return fmt.Errorf("want %s for %q in %v, got %v", f.want, f.name, item.Type(), field.Type())
		}
	}
	return nil
}

// stored is a condition as a list has it. A value that cannot be read is zero.
type stored struct {
	Condition
	found           bool
	sound           bool // it is there once, and each of its values could be read
	lacksGeneration bool // its Go type has no observedGeneration
}

func (l list) find(conditionType string) stored {
	first := stored{Condition: Condition{Type: conditionType}}
	for i := range l.len() {
		item := l.items.Index(i)
		if !hasType(item, conditionType) {
			continue
		}
		c := readItem(item, conditionType)
		if !first.found {
			first = c
			continue
		}
		first.sound = false
		if c.Status != first.Status || c.ObservedGeneration != first.ObservedGeneration {
			first.Condition = undetermined(Condition{Type: conditionType}, "stored more than once, and the copies disagree")
		}
	}
	return first
}

func hasType(item reflect.Value, conditionType string) bool {
	v, _ := member(item, "type")
	s, ok := readText(v)
	return ok && s != "" && s == conditionType
}

func readItem(item reflect.Value, conditionType string) stored {
	field := func(name string) reflect.Value {
		v, _ := member(item, name)
		return v
	}
	status, okStatus := readText(field("status"))
	reason, okReason := readText(field("reason"))
	message, okMessage := readText(field("message"))
	at, okTime := readTime(field("lastTransitionTime"))
	v, hasGeneration := member(item, "observedGeneration")
	generation, okGeneration := readCount(v)
	return stored{
		Condition: Condition{
			Type:               conditionType,
			Status:             Status(status),
			ObservedGeneration: generation,
			LastTransitionTime: at,
			Reason:             reason,
			Message:            message,
		},
		found:           true,
		sound:           okStatus && okReason && okMessage && okTime && okGeneration,
		lacksGeneration: !hasGeneration,
	}
}

// putItem writes c over the first item of its type and drops the others, or
// appends it. Items is a settable slice, or a nil interface to hold one.
func putItem(items reflect.Value, c Condition) error {
	old := indirect(items)
	if !old.IsValid() {
		old = reflect.ValueOf([]any{})
	}
	// A new slice, so that dropping or appending cannot disturb one that shares
	// the old one's memory.
	list, at := reflect.MakeSlice(old.Type(), 0, old.Len()+1), -1
	for i := range old.Len() {
		if hasType(old.Index(i), c.Type) {
			if at >= 0 {
				continue
			}
			at = list.Len()
		}
		list = reflect.Append(list, old.Index(i))
	}
	if at < 0 {
		at, list = list.Len(), reflect.Append(list, reflect.Zero(old.Type().Elem()))
	}
	if err := writeItem(list.Index(at), c); err != nil {
		return err
	}
	if !list.Type().AssignableTo(items.Type()) {
		return fmt.Errorf("cannot store a list in %v", items.Type())
	}
	items.Set(list)
	return nil
}

func writeItem(item reflect.Value, c Condition) error {
	old := readItem(item, c.Type)
	errs := []error{
		setText(item, "type", c.Type),
		setText(item, "status", string(c.Status)),
		setText(item, "reason", c.Reason),
		setText(item, "message", c.Message),
	}
	if !old.LastTransitionTime.Equal(c.LastTransitionTime) {
		errs = append(errs, setTime(item, "lastTransitionTime", c.LastTransitionTime))
	}
	if !old.lacksGeneration && (old.ObservedGeneration != c.ObservedGeneration || !old.sound) {
		errs = append(errs, setCount(item, "observedGeneration", c.ObservedGeneration))
	}
	return errors.Join(errs...)
}
