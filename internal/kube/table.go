package kube

import (
	"fmt"
	"strings"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// build reads a generated table and curates it. The table is a block for each struct:
//
//	core/v1.Pod apiVersion=v1 [cluster] [atomic]
//		name type [keys=a,b] [set] [atomic] [granular] [default=JSON]
//
// A type is a leaf, a struct's name, *T, []T or map:T. Of two blocks for one struct the later counts.
func build(text string, layers []func(*Table)) *Table {
	r := reader{
		Table:  &Table{byName: leaves(), byKind: map[[2]string]*schema.Type{}, variants: map[*schema.Type][]*schema.Type{}},
		atomic: map[string]bool{},
	}
	rows := map[string]string{}
	for _, block := range strings.Split(text, "\n\n")[1:] {
		head, body, _ := strings.Cut(block, "\n")
		words := strings.Fields(head)
		r.declare(words[0], words[1:])
		rows[words[0]] = body
	}
	for name, body := range rows {
		for row := range strings.Lines(body) {
			if words := strings.Fields(row); row[0] == '\t' {
				r.byName[name].Fields[words[0]] = r.field(words[1], words[2:])
			}
		}
	}
	for _, layer := range layers {
		layer(r.Table)
	}
	return r.Table
}

func leaves() map[string]*schema.Type {
	quantity, duration := &schema.Type{Kind: schema.Quantity}, &schema.Type{Kind: schema.Duration}
	return map[string]*schema.Type{
		"bool": {Kind: schema.Bool}, "number": {Kind: schema.Number}, "string": {Kind: schema.String},
		"intstr": {Kind: schema.IntOrString}, "bytes": {Kind: schema.Bytes}, "time": {Kind: schema.Time},
		"json": {Kind: schema.JSON}, "millis": {Kind: schema.Millis},
		"quantity": quantity, "api/resource.Quantity": quantity,
		"duration": duration, "meta/v1.Duration": duration,
	}
}

type reader struct {
	*Table
	atomic map[string]bool
}

func (t *Table) problem(format string, args ...any) {
	t.problems = append(t.problems, fmt.Sprintf(format, args...))
}

func (r reader) declare(name string, attributes []string) {
	t := &schema.Type{Kind: schema.Object, Fields: map[string]*schema.Field{}}
	r.byName[name], r.atomic[name] = t, false
	for _, attribute := range attributes {
		switch key, text, _ := strings.Cut(attribute, "="); key {
		case "apiVersion":
			_, kind, _ := strings.Cut(name, ".")
			t.Resource = &schema.Resource{APIVersion: text, Kind: kind}
			r.byKind[[2]string{text, kind}] = t
		case "cluster":
			t.Resource.Cluster = true
		case "atomic":
			r.atomic[name] = true
		default:
			r.problem("%s: unknown attribute %s", name, attribute)
		}
	}
}

func (r reader) field(spelled string, attributes []string) *schema.Field {
	f := r.slot(spelled, schema.OmitZero)
	for _, attribute := range attributes {
		switch key, text, _ := strings.Cut(attribute, "="); key {
		case "keys":
			f.Type.Keys = strings.Split(text, ",")
			fallthrough
		case "set":
			f.Type.Order = schema.Unordered
			f.Flags &^= schema.Atomic
		case "granular":
			f.Flags &^= schema.Atomic
		case "atomic":
			f.Flags |= schema.Atomic
		case "default":
			f.Default = r.literal(text)
		default:
			r.problem("%s: unknown attribute %s", spelled, attribute)
		}
	}
	return f
}

// slot describes a place of the spelled type, with the flag unlessPointer if it is no pointer.
func (r reader) slot(spelled string, unlessPointer schema.Flags) *schema.Field {
	f := &schema.Field{}
	spelled, pointer := strings.CutPrefix(spelled, "*")
	if !pointer {
		f.Flags = unlessPointer
	}
	if elem, ok := strings.CutPrefix(spelled, "[]"); ok {
		f.Type = &schema.Type{Kind: schema.List, Elem: r.slot(elem, schema.NullIsZero)}
		f.Flags |= schema.Atomic
	} else if elem, ok := strings.CutPrefix(spelled, "map:"); ok {
		f.Type = &schema.Type{Kind: schema.Object, Elem: r.slot(elem, schema.NullIsZero)}
		f.Type.Elem.Flags |= schema.KeepEmptyList
	} else if f.Type = r.byName[spelled]; f.Type == nil {
		r.problem("unknown type %s", spelled)
	}
	if r.atomic[spelled] || spelled == "json" {
		f.Flags |= schema.Atomic
	}
	if spelled == "json" {
		f.Flags = f.Flags&^schema.OmitZero | schema.KeepEmptyList
	}
	return f
}

func (t *Table) literal(text string) value.Value {
	x, err := value.Decode([]byte(text))
	if err != nil {
		t.problem("%s: %v", text, err)
	}
	plain, _ := value.Of(x).Plain() // decoded JSON always has a plain form
	return value.Of(plain)
}
