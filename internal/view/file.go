package view

import (
	"encoding/json"
	"time"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// In a file, a value with a label is {"$type": "lb.roundRobin", "$value": {}}.
const typeKey, valueKey = "$type", "$value"

// Export returns n for a file that [View.Import] reads: plain JSON values as they
// are written, without what is ignored or absent, and with real secrets.
func (v *View) Export(n Node) any {
	if label := n.Label(); label != "" {
		n.traits &^= labeled
		return map[string]any{typeKey: label, valueKey: v.Export(n)}
	}
	switch kind := n.Kind(); {
	case v.err != nil || kind == value.Null:
		return nil
	case kind == value.Object:
		return v.exportMembers(n)
	case kind == value.List:
		items := []any{}
		for i := range n.Value.Len() {
			// An ignored item leaves a null, if a rule counts positions.
			if item := v.Item(&n, i); !item.is(ignored) || v.rules.Positional() {
				items = append(items, v.Export(item))
			}
		}
		return items
	case n.goType.IsIdentity():
		return n.goType.Go().String() // an address would differ in the next run
	}
	return n.plainScalar()
}

func (v *View) exportMembers(n Node) map[string]any {
	o := v.OpenWritten(n)
	defer v.Release(&o)
	members := make(map[string]any, len(o.Members))
	// Without its kind, a Secret that is left only in the file would not be masked.
	if n.Described() && n.Type.Resource != nil && n.goType.Field("kind") != nil && n.depth > 0 {
		members["apiVersion"], members["kind"] = n.Type.Resource.APIVersion, n.Type.Resource.Kind
	}
	for _, m := range o.Members {
		var child Node
		if v.written(&child, &o, &m, true); !child.Absent() {
			members[m.Name] = v.Export(child)
		}
	}
	return members
}

// Import gives a tree from a file the Go types of model, so that it has the same
// schemas, tags and secrets. It also returns the places of the keys that those types lack.
func (v *View) Import(tree value.Value, model Node) (_ value.Value, unknown []path.Place) {
	in := importer{view: v}
	return in.value(tree, model, ""), in.unknown
}

type importer struct {
	view    *View
	unknown []path.Place
}

func (in *importer) value(tree value.Value, model Node, place path.Place) value.Value {
	if in.view.err != nil || model.is(ignored) {
		return tree
	}
	// A map of the caller's own may have such a key too.
	if label := tree.Get(typeKey).Text(); label != "" && in.view.Reading() != value.JSON && model.isHeld() {
		if tree = tree.Get(valueKey); label != model.Label() || model.Kind() == value.Null && tree.Kind() != value.Null {
			return value.Of(Mask).WithLabel(label) // without a value of that type, there is no telling what is secret
		}
	}
	if model.goType.MayMask() && model.Written.IsZero() {
		model.traits |= secret // nor what its marshaler would hide
	}
	switch tree.Kind() {
	case value.Object:
		return in.object(tree, model, place)
	case value.List:
		return in.list(tree, model, place)
	case value.Null:
		return tree.WithLabel(model.Label())
	default:
		if tree = model.importScalar(tree); model.Secret() || model.Written.Type().IsError() && quotesPassword(tree.Text()) {
			tree = tree.AsSecret()
		}
		return tree.WithLabel(model.Label())
	}
}

func (n *Node) isHeld() bool { return n.Label() != "" || n.Value.Get(typeKey).Kind() == value.Null }

// origin returns the value whose Go type an imported object or list takes.
func (n *Node) origin(kind value.Kind) value.Value {
	if written := n.Written.EmptyIfNil(); written.Kind() == kind {
		return written
	}
	return value.Value{}
}

func (in *importer) object(tree value.Value, model Node, place path.Place) value.Value {
	o := in.view.OpenWritten(model)
	defer in.view.Release(&o)
	members := tree.Members(nil)
	for i, m := range members {
		if model.goType.IsStruct() && model.goType.Field(m.Name) == nil {
			in.unknown = append(in.unknown, place.Member(m.Name))
			continue
		}
		var child Node
		slot := o.Slot(m.Name)
		in.view.written(&child, &o, &slot.Member, slot.Present)
		members[i].Value = in.value(m.Value, child, place.Member(m.Name))
	}
	return model.origin(value.Object).WithMembers(members).WithLabel(model.Label())
}

func (in *importer) list(tree value.Value, model Node, place path.Place) value.Value {
	items, models := tree.Items(), in.models(&model)
	for i, item := range items {
		items[i] = in.value(item, in.view.ItemHolding(&model, i, models.of(item, i)), place.Index(i))
	}
	return model.origin(value.List).WithItems(items).WithLabel(model.Label())
}

// itemModels finds the item of a list that one in a file stands for. An interface may hold any type at any position.
type itemModels struct {
	list              value.Value
	byContent, byType map[string]value.Value
}

func (in *importer) models(list *Node) itemModels {
	m := itemModels{list.Value, map[string]value.Value{}, map[string]value.Value{}}
	for i := 0; i < list.Value.Len() && list.goType.MayHoldInterface(); i++ {
		item := in.view.Item(list, i)
		exported := value.Of(in.view.Export(item))
		for _, form := range []value.Value{exported, exported.Get(valueKey)} { // a file that was written as JSON has no labels
			m.byContent[contentOf(form)], m.byType[typeOf(form)] = item.Written, item.Written
		}
	}
	return m
}

// of returns an item with the same content, or else with the same label or kind, or else the nearest.
func (m itemModels) of(item value.Value, i int) value.Value {
	if len(m.byContent) > 0 {
		if twin, ok := m.byContent[contentOf(item)]; ok && item.Kind() != value.Null {
			return twin
		}
		if name := typeOf(item); name != "" {
			return m.byType[name]
		}
	}
	return m.list.Index(min(i, m.list.Len()-1))
}

func contentOf(tree value.Value) string {
	plain, _ := tree.Plain() // neither fails for plain values
	text, _ := json.Marshal(plain)
	return string(text)
}

// typeOf returns the label of a value in a file, or the kind of a Kubernetes object.
func typeOf(tree value.Value) string {
	if tree.Get("apiVersion").IsZero() {
		return tree.Get(typeKey).Text()
	}
	return tree.Get("apiVersion").Text() + " " + tree.Get("kind").Text()
}

// importScalar reads a scalar as n's Go type spells it, such as a time in another zone.
func (n *Node) importScalar(tree value.Value) value.Value {
	switch written := n.Written.Unlabeled(); {
	case written.Type().IsIdentity() && tree.Text() == written.Type().Go().String():
		return written
	case n.goType.IsDuration():
		if d, err := time.ParseDuration(tree.Text()); err == nil {
			return value.GoFields.Of(d)
		}
	case written.Type().IsTrusted():
		if respelled := written.Respell(tree); !respelled.Is(written) {
			return respelled
		}
	}
	return tree
}
