package difftest

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

// In a file, what an interface holds is {"$type": "lb.roundRobin", "$package": "example.com/lb", "$value": {}}.
const typeKey, packageKey, valueKey = "$type", "$package", "$value"

// export returns n for a file: plain JSON values as they are written, without what is ignored or absent, and with real secrets.
func export(v *view.View, n view.Node) any {
	if label := n.Label(); !label.IsZero() {
		held := map[string]any{typeKey: label.Name, valueKey: export(v, n.Unlabeled())}
		if strings.Contains(label.Package, ".") { // the names of the standard library say enough
			held[packageKey] = label.Package
		}
		return held
	}
	switch kind := n.Kind(); {
	case v.Failed() || kind == value.Null:
		return nil
	case kind == value.Object:
		return exportMembers(v, n)
	case kind == value.List:
		items := []any{}
		for i := range n.Value.Len() {
			// An ignored item leaves a null, if a rule counts positions.
			if item := v.Item(&n, i); !item.Ignored() || v.Rules().Positional() && !item.LeftOut() {
				items = append(items, export(v, item))
			}
		}
		return items
	case n.GoType().IsIdentity():
		return n.GoType().Go().String() // an address would differ in the next run
	}
	return n.PlainScalar()
}

func exportMembers(v *view.View, n view.Node) map[string]any {
	o := v.OpenWritten(n)
	defer v.Release(&o)
	members := make(map[string]any, len(o.Members))
	// Without its kind, a Secret that is left only in the file would not be masked.
	if n.Described() && n.Type.Resource != nil && n.GoType().Field("kind") != nil && n.Depth() > 0 {
		members["apiVersion"], members["kind"] = n.Type.Resource.APIVersion, n.Type.Resource.Kind
	}
	for _, m := range o.Members {
		if child := v.Child(&o, view.Slot{Member: m, Present: true}); !child.Absent() && !child.Defaulted() {
			members[m.Name] = export(v, child)
		}
	}
	return members
}

// An importer gives a tree from a file the Go types of a model, so that it has the same schemas, tags and secrets.
type importer struct {
	view     *view.View
	complete bool         // the file has all of an error, not only its message
	unknown  []path.Place // the keys that those types lack
}

func (in *importer) value(tree value.Value, model view.Node, place path.Place) value.Value {
	if in.view.Failed() || model.Ignored() {
		return tree
	}
	// A map of the caller's own may have such a key too.
	if label := labelIn(tree); !label.IsZero() && isHeld(model) {
		if in.view.Reading() == value.JSON {
			in.unknown = append(in.unknown, place.Member(typeKey))
			return tree
		}
		if tree = tree.Get(valueKey); !names(label, model.Written.Label()) || model.Kind() == value.Null && tree.Kind() != value.Null {
			return value.Of(view.Mask).WithLabel(label) // without a value of that type, there is no telling what is secret
		}
	}
	if model.GoType().MayMask() && model.Written.IsZero() {
		model = model.Masked() // nor what its marshaler would hide
	}
	switch kind := tree.Kind(); {
	case kind == value.Object:
		return in.object(tree, model, place)
	case kind == value.List:
		return in.list(tree, model, place)
	case kind == value.Null:
		return tree.WithLabel(model.Label())
	case !in.complete && model.Written.Type().IsError() && tree.Text() == model.Written.Message():
		return model.Written
	}
	if tree = importScalar(tree, model); model.WouldMask(tree.Text()) {
		tree = tree.AsSecret()
	}
	return tree.WithLabel(model.Label())
}

// labelIn returns the type that a file gives a value. A number after its name, as in v1.Config#2, means nothing.
func labelIn(tree value.Value) value.Label {
	name := tree.Get(typeKey).Text()
	if numbered := strings.TrimRight(name, "0123456789"); strings.HasSuffix(numbered, "#") {
		name = strings.TrimSuffix(numbered, "#")
	}
	return value.Label{Name: name, Package: tree.Get(packageKey).Text()}
}

func names(inFile, label value.Label) bool {
	return inFile.Name == label.Name && (inFile.Package == "" || inFile.Package == label.Package)
}

func isHeld(model view.Node) bool {
	return model.Written.HasLabel() || model.Value.Get(typeKey).Kind() == value.Null
}

// origin returns the value whose Go type an imported object or list takes.
func origin(model view.Node, kind value.Kind) value.Value {
	switch written := model.Written.EmptyIfNil(); {
	case written.Kind() != kind:
		return value.Value{}
	case written.Type().IsError():
		return model.Value
	default:
		return written
	}
}

func (in *importer) object(tree value.Value, model view.Node, place path.Place) value.Value {
	o := in.view.OpenWritten(model)
	defer in.view.Release(&o)
	var members value.Members
	for _, m := range tree.Members(nil) {
		slot := o.Slot(m.Name)
		if t := model.GoType(); t.IsStruct() && t.Field(m.Name) == nil && !slot.Present {
			in.unknown = append(in.unknown, place.Member(m.Name))
		} else if child := in.view.Child(&o, slot); !child.LeftOut() {
			m.Value = in.value(m.Value, child, place.Member(m.Name))
			members = append(members, m)
		}
	}
	return origin(model, value.Object).WithMembers(members).WithLabel(model.Label())
}

func (in *importer) list(tree value.Value, model view.Node, place path.Place) value.Value {
	items, models := tree.Items(), in.models(&model)
	for i, item := range items {
		items[i] = in.value(item, in.view.ItemHolding(&model, i, models.of(item, i)), place.Index(i))
	}
	return origin(model, value.List).WithItems(items).WithLabel(model.Label())
}

// itemModels finds the item of a list that one in a file stands for. An interface may hold any type at any position.
type itemModels struct {
	items             []value.Value
	byContent, byType map[string]value.Value
}

func (in *importer) models(list *view.Node) itemModels {
	m := itemModels{byContent: map[string]value.Value{}, byType: map[string]value.Value{}}
	for i, x := range list.Value.Items() {
		item := in.view.Item(list, i)
		if item.LeftOut() {
			continue
		}
		if m.items = append(m.items, x); list.GoType().MayHoldInterface() {
			exported := value.Of(export(in.view, item))
			for _, form := range []value.Value{exported, exported.Get(valueKey)} { // a file need not give the types
				m.byContent[contentOf(form)], m.byType[typeOf(form)] = x, x
			}
			m.byType[x.Label().Name] = x
		}
	}
	return m
}

// of returns an item with the same content, or else with the same label or kind, or else the nearest.
func (m itemModels) of(item value.Value, i int) value.Value {
	if len(m.items) == 0 {
		return value.Value{}
	}
	nearest := m.items[min(i, len(m.items)-1)]
	if len(m.byContent) == 0 {
		return nearest
	}
	if twin, ok := m.byContent[contentOf(item)]; ok && item.Kind() != value.Null {
		return twin
	}
	if name := typeOf(item); name != "" && name != nearest.Label().Name {
		return m.byType[name]
	}
	return nearest
}

func contentOf(tree value.Value) string {
	plain, _ := tree.Plain() // neither fails for plain values
	text, _ := json.Marshal(plain)
	return string(text)
}

// typeOf returns the label of a value in a file, or the kind of a Kubernetes object.
func typeOf(tree value.Value) string {
	if tree.Get("apiVersion").IsZero() {
		return labelIn(tree).Name
	}
	return tree.Get("apiVersion").Text() + " " + tree.Get("kind").Text()
}

// importScalar reads a scalar as the model's Go type spells it, such as a time in another zone.
func importScalar(tree value.Value, model view.Node) value.Value {
	switch written := model.Written.Unlabeled(); {
	case written.Type().IsIdentity() && tree.Text() == written.Type().Go().String():
		return written
	case model.GoType().IsDuration():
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
