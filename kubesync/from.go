package kubesync

import (
	"cmp"
	"errors"
	"fmt"
	"reflect"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
)

// From builds a child from what is stored under its name. Use it for a password and the URL that holds it,
// a salted hash, or a certificate to renew. Of name, only the kind, namespace and name count.
//
// Live is a copy, or nil if there is none. Build returns the whole desired object, whose name may be left out.
// The write depends on the version that build saw, so a stale cache cannot rotate a password: build
// then runs again. Such a child is never replaced, since its successor would be built from nothing.
func From[T client.Object](name T, build func(live T) (T, error)) children.Child {
	return children.Child{Derived: true, Object: &recipe{name, func(stored client.Object) (client.Object, error) {
		var live T
		if build == nil {
			return nil, errors.New("From has no build function")
		}
		if stored != nil {
			live, _ = reflect.New(reflect.TypeOf(name).Elem()).Interface().(T)
			if err := convert(stored, live); err != nil {
				return nil, err
			}
		}
		return build(live)
	}}}
}

// recipe is the Object of a child that [From] has made.
type recipe struct {
	name  client.Object
	build func(stored client.Object) (client.Object, error)
}

// build makes a child from [From] anew, from the live object as it is known now.
func (p *pass) build(c *child) error {
	if c.recipe == nil {
		return nil
	}
	stored, _ := c.stored().(client.Object)
	built, err := c.recipe.build(stored)
	switch {
	case err != nil:
		return &requestError{text: "building it: " + err.Error(), original: err}
	case isNil(built):
		return errors.New("its build function returned nil")
	}
	built, _ = built.DeepCopyObject().(client.Object)
	built.SetName(cmp.Or(built.GetName(), c.ref.Name))
	built.SetNamespace(cmp.Or(built.GetNamespace(), c.ref.Namespace))
	if built.GetObjectKind().GroupVersionKind().Empty() {
		built.GetObjectKind().SetGroupVersionKind(c.kind.GroupVersionKind)
	}
	next := child{Child: c.Child}
	if err := p.prepare(&next, built); err != nil {
		return err
	}
	if next.ref != c.ref || next.kind != c.kind {
		return fmt.Errorf("its build function returned %v", next.ref)
	}
	c.Object = next.Object
	return nil
}
