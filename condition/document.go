package condition

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/steady/steady/internal/value"
)

const wantDocument = "want an object with status.conditions, or a slice of conditions"

// unstructured is the part of runtime.Unstructured that gives its content.
type unstructured interface {
	UnstructuredContent() map[string]any
	SetUnstructuredContent(map[string]any)
}

// access is what a caller means to do with a document.
type access bool

const reading, writing access = false, true

// document is a caller's object or slice, with its conditions found.
type document struct {
	source any
	root   value.Ref // source, or its unstructured content
	status value.Ref // null if source is a slice
	list   value.Ref
}

// open finds the conditions of source. It checks the whole shape first, so that
// nothing is left half written.
func open(source any, mode access) (document, error) {
	d, v := document{source: source}, reflect.ValueOf(source)
	switch {
	case source == nil || isNilPointer(source):
		return d, errors.New(wantDocument + ", got nil")
	case v.Kind() == reflect.Struct && reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[unstructured]()):
		pointer := reflect.New(v.Type())
		pointer.Elem().Set(v)
		d.source = pointer.Interface()
	}
	if err := d.findList(); err != nil {
		return d, err
	}
	if mode == writing && v.Kind() != reflect.Pointer && (v.Kind() != reflect.Map || v.IsNil()) {
		return d, errors.New("want a pointer to it, so that it can be modified")
	}
	return d, d.validateItems(mode)
}

func (d *document) findList() error {
	d.root = value.RefOf(d.source)
	if u, ok := d.source.(unstructured); ok {
		d.root = value.RefOf(u.UnstructuredContent())
	}
	if d.isSlice() {
		d.list = d.root
		return nil
	}
	var hasStatus, hasList bool
	d.status, hasStatus = d.root.Member("status")
	d.list, hasList = d.status.Member("conditions")
	switch {
	case d.root.Kind() != value.Object:
		return errors.New(wantDocument)
	case !hasStatus:
		return errors.New(wantDocument + `, but no field has the JSON name "status"`)
	case !isOrNull(d.status, value.Object):
		return fmt.Errorf("status: want an object, got %v", d.status)
	case !hasList:
		return fmt.Errorf(`status: want a field with the JSON name "conditions" in %v`, d.status)
	case !isOrNull(d.list, value.List):
		return fmt.Errorf("status.conditions: want a slice of conditions, got %v", d.list)
	}
	return nil
}

func isOrNull(r value.Ref, kind value.Kind) bool { return r.Kind() == kind || r.Kind() == value.Null }

func (d *document) isSlice() bool { return d.root.Kind() == value.List }

// listPath names the list in errors.
func (d *document) listPath() string {
	if d.isSlice() {
		return "conditions"
	}
	return "status.conditions"
}

// generation returns metadata.generation, or zero if there is none.
func (d *document) generation() (int64, error) {
	metadata, ok := d.root.Member("metadata")
	if !ok { // ObjectMeta may lack its usual tag, or be in a struct that marshals itself.
		if o, ok := d.source.(interface{ GetGeneration() int64 }); ok {
			return max(o.GetGeneration(), 0), nil
		}
		metadata, _ = d.root.Member("ObjectMeta")
	}
	return generationIn(metadata, "metadata", "generation")
}

// generationOf returns the generation that c describes: its own, or else
// status.observedGeneration. It is zero if neither is stated.
func (d *document) generationOf(c Condition) (int64, error) {
	if c.ObservedGeneration != 0 {
		return c.ObservedGeneration, nil
	}
	return generationIn(d.status, "status", "observedGeneration")
}

func generationIn(section value.Ref, place, name string) (int64, error) {
	member, _ := section.Member(name)
	n, ok := readGeneration(member)
	if !ok {
		return 0, fmt.Errorf("%s.%s: want a whole number that is not negative, got the %v %.40q",
			place, name, member, member.Value().Text()+member.Value().Spelling())
	}
	return n, nil
}

// readGeneration takes null for zero.
func readGeneration(r value.Ref) (int64, bool) {
	v := r.Value()
	n, ok := v.Int()
	if !ok || n < 0 {
		return 0, v.Kind() == value.Null
	}
	return n, true
}

// setGeneration sets the observedGeneration of a status or a condition. Zero is
// left out of a map, as omitempty would.
func setGeneration(object value.Ref, generation int64) error {
	if generation == 0 {
		return setMember(object, "observedGeneration", nil)
	}
	return setMember(object, "observedGeneration", generation)
}

func (d *document) setObservedGeneration(generation int64) error {
	member, exists := d.status.Member("observedGeneration")
	if n, ok := readGeneration(member); !exists || ok && n == generation {
		return nil
	}
	if err := d.editStatus(func(status value.Ref) error { return setGeneration(status, generation) }); err != nil {
		return fmt.Errorf("status.%w", err)
	}
	return d.findList()
}

func setMember(object value.Ref, name string, x any) error {
	if err := object.Edit(name, func(member value.Ref) error { return member.Set(x) }); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// editStatus lets f change the status.
func (d *document) editStatus(f func(status value.Ref) error) error {
	root := value.RefOf(d.source)
	if u, ok := d.source.(unstructured); ok {
		// An empty unstructured object gives nil, or a map that it does not keep.
		content := u.UnstructuredContent()
		root = value.RefOf(&content)
		defer func() { u.SetUnstructuredContent(content) }()
	}
	return root.Edit("status", f)
}

// editList lets f change the list of conditions.
func (d *document) editList(f func(list value.Ref) error) error {
	if d.isSlice() {
		return f(d.root)
	}
	err := d.editStatus(func(status value.Ref) error { return status.Edit("conditions", f) })
	return errors.Join(err, d.findList())
}
