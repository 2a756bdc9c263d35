package condition

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"github.com/steady/steady/internal/path"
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
	source  any
	hasPath bool
	path    string    // to the holder, from At
	root    value.Ref // source, or its unstructured content
	holder  holder    // the status, unless there is a path; null if source is the list itself
	list    value.Ref
}

var toStatus = []step{{name: "status"}}

// open finds the conditions of source. It checks the whole shape first, so that
// nothing is left half written. With errNoHolder, the document has no conditions.
func open(source any, mode access) (document, error) {
	d := document{source: source}
	if l, ok := source.(located); ok {
		d.source, d.hasPath, d.path = l.object, true, l.path
	}
	v := reflect.ValueOf(d.source)
	switch {
	case d.source == nil || isNilPointer(d.source):
		return d, errors.New(wantDocument + ", got nil")
	case v.Kind() == reflect.Struct && reflect.PointerTo(v.Type()).Implements(reflect.TypeFor[unstructured]()):
		pointer := reflect.New(v.Type())
		pointer.Elem().Set(v)
		d.source = pointer.Interface()
	}
	err := d.findList()
	switch {
	case err != nil && !errors.Is(err, errNoHolder):
		return d, err
	case mode == writing && v.Kind() != reflect.Pointer && (v.Kind() != reflect.Map || v.IsNil()):
		return d, errors.New("want a pointer to it, so that it can be modified")
	}
	return d, cmp.Or(err, d.validateItems(mode))
}

func (d *document) findList() (err error) {
	d.root = value.RefOf(d.source)
	if u, ok := d.source.(unstructured); ok {
		d.root = value.RefOf(u.UnstructuredContent())
	}
	if d.isSlice() {
		d.list = d.root
		return nil
	}
	if d.holder, err = d.findHolder(); err != nil {
		return err
	}
	var hasList bool
	d.list, hasList = d.holder.Member("conditions")
	switch {
	case !isOrNull(d.holder.Ref, value.Object):
		return fmt.Errorf("%v: want an object, got %v", d.holder.place, d.holder.Ref)
	case !hasList:
		return fmt.Errorf(`%v: want a field with the JSON name "conditions" in %v`, d.holder.place, d.holder.Ref)
	case !isOrNull(d.list, value.List):
		return fmt.Errorf("%v: want a slice of conditions, got %v", d.listPlace(), d.list)
	}
	return nil
}

func (d *document) findHolder() (holder, error) {
	status, hasStatus := d.root.Member("status")
	switch {
	case d.root.Kind() != value.Object && d.hasPath:
		return holder{}, errors.New("want an object")
	case d.hasPath:
		return findHolder(d.root, d.path)
	case d.root.Kind() != value.Object:
		return holder{}, errors.New(wantDocument)
	case !hasStatus:
		return holder{}, errors.New(wantDocument + `, but no field has the JSON name "status"`)
	}
	return holder{status, toStatus, "status"}, nil
}

func isOrNull(r value.Ref, kind value.Kind) bool { return r.Kind() == kind || r.Kind() == value.Null }

func (d *document) isSlice() bool { return !d.hasPath && d.root.Kind() == value.List }

func (d *document) status() value.Ref {
	status, _ := d.root.Member("status")
	return status
}

func (d *document) listPlace() path.Place { return d.holder.place.Member("conditions") }

// edit lets f change what steps lead to.
func (d *document) edit(steps []step, f func(value.Ref) error) error {
	root := value.RefOf(d.source)
	if u, ok := d.source.(unstructured); ok {
		// An empty unstructured object gives nil, or a map that it does not keep.
		content := u.UnstructuredContent()
		root = value.RefOf(&content)
		defer func() { u.SetUnstructuredContent(content) }()
	}
	return editAt(root, steps, f)
}

func setMember(object value.Ref, name string, x any) error {
	if err := object.Edit(name, func(member value.Ref) error { return member.Set(x) }); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
