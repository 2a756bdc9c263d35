package condition

import (
	"errors"
	"fmt"
	"reflect"
)

const wantDocument = "want an object with status.conditions, or a slice of conditions"

// unstructured is the part of runtime.Unstructured that gives its content.
type unstructured interface {
	UnstructuredContent() map[string]any
	SetUnstructuredContent(map[string]any)
}

var unstructuredType = reflect.TypeFor[unstructured]()

// document is a caller's object or slice, with its conditions found.
type document struct {
	source     any
	root       reflect.Value // source, or its unstructured content
	bare       bool          // root is the slice itself
	conditions list
}

// locate finds the root of source without looking inside it.
func locate(source any) (document, error) {
	v := reflect.ValueOf(source)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return document{}, errors.New(wantDocument + ", got nil")
	}
	if v.Kind() == reflect.Struct && reflect.PointerTo(v.Type()).Implements(unstructuredType) {
		p := reflect.New(v.Type())
		p.Elem().Set(v)
		source = p.Interface()
	}
	if u, ok := source.(unstructured); ok {
		v = reflect.ValueOf(u.UnstructuredContent())
	}
	content := indirect(v)
	if !isObject(content) && !isList(content) {
		return document{}, errors.New(wantDocument)
	}
	return document{source: source, root: v, bare: isList(content)}, nil
}

// open prepares source for reading.
func open(source any) (document, error) {
	doc, err := locate(source)
	if err != nil {
		return doc, err
	}
	if err := doc.findConditions(); err != nil {
		return doc, err
	}
	return doc, doc.conditions.validate(false)
}

// openTarget prepares target for writing. Checking its whole shape first means
// that it is not left half written.
func openTarget(target any) (document, error) {
	doc, err := locate(target)
	if err != nil {
		return doc, err
	}
	if v := reflect.ValueOf(target); v.Kind() != reflect.Pointer && (v.Kind() != reflect.Map || v.IsNil()) {
		return doc, errors.New("want a pointer to it, so that it can be modified")
	}
	if err := doc.findConditions(); err != nil {
		return doc, err
	}
	return doc, doc.conditions.validate(true)
}

func (d *document) findConditions() error {
	if d.bare {
		d.conditions = list{path: "conditions", items: indirect(d.root)}
		return nil
	}
	status, ok := member(d.root, "status")
	if !ok {
		return errors.New(wantDocument + `, but no field has the JSON name "status"`)
	}
	if status = indirect(status); status.IsValid() && !isObject(status) {
		return fmt.Errorf("status: want an object, got %v", status.Type())
	}
	items, ok := member(status, "conditions")
	if !ok {
		return fmt.Errorf(`status: want a field with the JSON name "conditions" in %v`, status.Type())
	}
	if items = indirect(items); items.IsValid() && !isList(items) {
		return fmt.Errorf("status.conditions: want a slice of conditions, got %v", items.Type())
	}
	d.conditions = list{path: "status.conditions", items: items}
	return nil
}

// generation returns metadata.generation, or zero if there is none.
func (d *document) generation() (int64, error) {
	if d.bare {
		return 0, nil
	}
	if _, ok := member(d.root, "metadata"); !ok {
		// ObjectMeta may be embedded without its usual tag.
		if o, ok := d.source.(interface{ GetGeneration() int64 }); ok {
			return max(o.GetGeneration(), 0), nil
		}
	}
	return d.readGeneration("metadata", "generation")
}

// observedGeneration returns status.observedGeneration, or zero if there is none.
func (d *document) observedGeneration() (int64, error) {
	return d.readGeneration("status", "observedGeneration")
}

// generationOf returns the generation that c describes, or zero if nothing says.
func (d *document) generationOf(c Condition) (int64, error) {
	if c.ObservedGeneration != 0 {
		return c.ObservedGeneration, nil
	}
	return d.observedGeneration()
}

func (d *document) readGeneration(section, name string) (int64, error) {
	parent, _ := member(d.root, section)
	v, _ := member(parent, name)
	n, ok := readCount(v)
	if !ok {
		return 0, fmt.Errorf("%s.%s: want a whole number that is not negative, got %s", section, name, describe(v))
	}
	return n, nil
}

func (d *document) setObservedGeneration(generation int64) error {
	status, _ := member(d.root, "status")
	v, exists := member(status, "observedGeneration")
	if n, ok := readCount(v); !exists || ok && n == generation {
		return nil
	}
	return d.editStatus(func(status reflect.Value) error {
		if err := setCount(status, "observedGeneration", generation); err != nil {
			return fmt.Errorf("status.%w", err)
		}
		return nil
	})
}

// put stores c as the one condition of its type.
func (d *document) put(c Condition) error {
	put := func(items reflect.Value) error {
		return edit(items, func(items reflect.Value) error { return putItem(items, c) })
	}
	var err error
	if d.bare {
		err = put(d.root)
	} else {
		err = d.editStatus(func(status reflect.Value) error { return editMember(status, "conditions", put) })
	}
	if err != nil {
		return fmt.Errorf("%s[type=%s]: %w", d.conditions.path, c.Type, err)
	}
	return d.findConditions()
}

func (d *document) editStatus(f func(status reflect.Value) error) error {
	u, ok := d.source.(unstructured)
	if !ok {
		return editMember(d.root, "status", f)
	}
	// The content of an empty unstructured object is nil, or a map it does not keep.
	content := u.UnstructuredContent()
	err := editMember(reflect.ValueOf(&content), "status", f)
	u.SetUnstructuredContent(content)
	d.root = reflect.ValueOf(content)
	return err
}
