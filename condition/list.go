package condition

import (
	"errors"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/value"
)

// stored is a condition as a list has it. A value that cannot be read is zero.
type stored struct {
	Condition
	found, repeated bool
	unreadable      string // a member of the wrong type, if there is one
	badGeneration   bool   // it states one, such as -1, that describes no generation
	lacksGeneration bool   // its Go type has no observedGeneration
}

func readItem(item value.Ref) stored {
	c := stored{found: true}
	c.Type = readMember(&c, item, "type", value.Ref.Text)
	c.Status = Status(readMember(&c, item, "status", value.Ref.Text))
	c.Reason = readMember(&c, item, "reason", value.Ref.Text)
	c.Message = readMember(&c, item, "message", value.Ref.Text)
	c.LastTransitionTime = asStored(readMember(&c, item, "lastTransitionTime", value.Ref.Time))
	generation, exists := item.Member("observedGeneration")
	n, ok := readObserved(generation)
	c.ObservedGeneration, c.lacksGeneration, c.badGeneration = n, !exists, !ok
	if !ok {
		c.unreadable = "observedGeneration"
	}
	return c
}

func readMember[T any](c *stored, item value.Ref, name string, read func(value.Ref) (T, bool)) T {
	member, _ := item.Member(name)
	x, ok := read(member)
	if !ok {
		c.unreadable = name
	}
	return x
}

func writeItem(item value.Ref, c Condition) error {
	old := readItem(item)
	errs := []error{
		setMember(item, "type", c.Type),
		setMember(item, "status", string(c.Status)),
		setMember(item, "reason", c.Reason),
		setMember(item, "message", c.Message),
	}
	// The same instant, or the same number, keeps its spelling.
	if !old.LastTransitionTime.Equal(c.LastTransitionTime) {
		errs = append(errs, setMember(item, "lastTransitionTime", c.LastTransitionTime))
	}
	intact := old.unreadable == "" && !old.LastTransitionTime.IsZero()
	if !old.lacksGeneration && (old.ObservedGeneration != c.ObservedGeneration || !intact) {
		errs = append(errs, setObserved(item, c.ObservedGeneration))
	}
	return errors.Join(errs...)
}

// validateItems checks the Go types of the items, though not their values.
func (d *document) validateItems(mode access) error {
	if d.list.Kind() == value.Null {
		return nil
	}
	if declared := d.list.Index(d.list.Len()); declared.Kind() != value.Null {
		if err := validateItem(declared, mode); err != nil {
			return fmt.Errorf("%s[*]: %w", d.listPlace(), err)
		}
		return nil
	}
	for i := range d.list.Len() { // In a []any each item has a type of its own.
		if err := validateItem(d.list.Index(i).Zero(), mode); err != nil {
			return fmt.Errorf("%s[%d]: %w", d.listPlace(), i, err)
		}
	}
	return nil
}

var requiredMembers = map[access][]string{
	reading: {"type", "status"},
	writing: {"type", "status", "reason", "message", "lastTransitionTime"},
}

// validateItem checks a type by reading its zero value.
func validateItem(zero value.Ref, mode access) error {
	switch {
	case zero.Kind() == value.Null, zero.IsMap():
		return nil
	case zero.Kind() != value.Object:
		return fmt.Errorf("want a struct or a map[string]any for a condition, got %v", zero)
	}
	for _, name := range requiredMembers[mode] {
		if _, ok := zero.Member(name); !ok {
			return fmt.Errorf("want a field with the JSON name %q in %v", name, zero)
		}
	}
	if name := readItem(zero).unreadable; name != "" {
		member, _ := zero.Member(name)
		return fmt.Errorf("want the type that %q has in a metav1.Condition, but in %v it is %v", name, zero, member)
	}
	return nil
}

func hasType(item value.Ref, conditionType string) bool {
	member, _ := item.Member("type")
	text, _ := member.Text()
	return text != "" && text == conditionType
}

// find returns the first condition of a type. If its repeats disagree, it is Unknown.
func (d *document) find(conditionType string) stored {
	first := stored{Condition: Condition{Type: conditionType}}
	for i := range d.list.Len() {
		item := d.list.Index(i)
		if !hasType(item, conditionType) {
			continue
		}
		c := readItem(item)
		if !first.found {
			first = c
			continue
		}
		first.repeated, first.badGeneration = true, first.badGeneration || c.badGeneration
		if c.Status != first.Status || c.ObservedGeneration != first.ObservedGeneration {
			first.Condition = undetermined(Condition{Type: conditionType}, "stored more than once, and the copies disagree")
		}
	}
	return first
}

// put writes c over the first item of its type and drops the others, or appends it.
func (d *document) put(c Condition) error {
	others, at := d.positions(c.Type)
	return d.replaceList(c.Type, slices.Insert(others, at, at), func(list value.Ref) error { return writeItem(list.Index(at), c) })
}

// remove drops every item of a type.
func (d *document) remove(conditionType string) error {
	others, _ := d.positions(conditionType)
	return d.replaceList(conditionType, others, func(value.Ref) error { return nil })
}

// positions locates the items of other types, and the first of this type or else the list's end.
func (d *document) positions(conditionType string) (others []int, first int) {
	first = d.list.Len()
	for i := range d.list.Len() {
		if hasType(d.list.Index(i), conditionType) {
			first = min(first, i)
		} else {
			others = append(others, i)
		}
	}
	return others, first
}

// replaceList keeps the items at some positions, and lets edit change them.
func (d *document) replaceList(conditionType string, keep []int, edit func(list value.Ref) error) error {
	steps := append(slices.Clip(d.holder.steps), step{name: "conditions"})
	if d.isSlice() {
		steps = nil
	}
	err := d.edit(steps, func(list value.Ref) error { return list.EditItems(keep, edit) })
	if err = errors.Join(err, d.findList()); err != nil {
		return fmt.Errorf("%s[type=%s]: %w", d.listPlace(), conditionType, err)
	}
	return nil
}
