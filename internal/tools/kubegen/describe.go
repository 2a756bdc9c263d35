package main

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// leaves are the types whose JSON does not follow from their declaration.
var leaves = map[string]string{
	"string": "string", "bool": "bool", "byte": "byte",
	"int": "number", "int32": "number", "int64": "number", "float64": "number",

	"api/resource.Quantity":    "quantity",
	"core/v1.ResourceList":     "map:millis",
	"meta/v1.Duration":         "duration",
	"meta/v1.FieldsV1":         "json",
	"meta/v1.MicroTime":        "time",
	"meta/v1.Time":             "time",
	"pkg/runtime.RawExtension": "json",
	"pkg/types.NodeName":       "string",
	"pkg/types.UID":            "string",
	"util/intstr.IntOrString":  "intstr",

	"apiextensions/v1.JSON":                         "json",
	"apiextensions/v1.JSONSchemaPropsOrArray":       "apiextensions/v1.JSONSchemaProps",
	"apiextensions/v1.JSONSchemaPropsOrBool":        "apiextensions/v1.JSONSchemaProps",
	"apiextensions/v1.JSONSchemaPropsOrStringArray": "apiextensions/v1.JSONSchemaProps",
}

// describer turns declarations into the blocks of text that package kube reads.
type describer struct {
	*source
	blocks map[string]string
	errs   []error
}

// describe returns a block for every stable kind and for every struct that a kind contains.
func describe(src *source) (map[string]string, error) {
	d := &describer{source: src, blocks: map[string]string{}}
	stable := regexp.MustCompile(`/v\d+$`)
	for name, decl := range src.types {
		if stable.MatchString(decl.pkg) && d.isKind(decl) {
			d.visit(name)
		}
	}
	return d.blocks, errors.Join(d.errs...)
}

func (d *describer) isKind(decl *declaration) bool {
	body, ok := decl.expr.(*ast.StructType)
	if !ok || decl.pkg == "meta/v1" {
		return false
	}
	has := func(names ...string) bool {
		return slices.ContainsFunc(body.Fields.List, func(f *ast.Field) bool {
			return slices.Contains(names, decl.resolve(f.Type))
		})
	}
	return has("meta/v1.TypeMeta") && has("meta/v1.ObjectMeta", "meta/v1.ListMeta")
}

// resolve returns the full name of a named type, or "".
func (decl *declaration) resolve(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		if !expr.IsExported() {
			return expr.Name
		}
		return decl.pkg + "." + expr.Name
	case *ast.SelectorExpr:
		return decl.imports[fmt.Sprint(expr.X)] + "." + expr.Sel.Name
	}
	return ""
}

func (d *describer) visit(name string) {
	if _, seen := d.blocks[name]; seen {
		return
	}
	d.blocks[name] = ""
	decl := d.types[name]
	head := name
	if d.isKind(decl) {
		group, err := strconv.Unquote(d.constants[decl.pkg+".GroupName"])
		if err != nil {
			d.errs = append(d.errs, fmt.Errorf("%s declares no GroupName", decl.pkg))
		}
		head += " apiVersion=" + path.Join(group, path.Base(decl.pkg))
	}
	if decl.markers["genclient:nonNamespaced"] != nil {
		head += " cluster"
	}
	if decl.markers.last("structType") == "atomic" {
		head += " atomic"
	}
	rows := d.rows(decl)
	slices.Sort(rows)
	d.blocks[name] = head + "\n" + strings.Join(rows, "")
}

// rows describes a struct's fields, those of its embedded structs among them.
func (d *describer) rows(decl *declaration) []string {
	body, ok := decl.expr.(*ast.StructType)
	if !ok {
		return nil
	}
	var rows []string
	for _, field := range body.Fields.List {
		var tag reflect.StructTag
		if field.Tag != nil {
			tag = reflect.StructTag(strings.Trim(field.Tag.Value, "`"))
		}
		name, _, _ := strings.Cut(tag.Get("json"), ",")
		switch {
		case name == "-":
		case name == "" && field.Names == nil:
			if embedded := d.types[d.spell(decl, field.Type)]; embedded != nil {
				rows = append(rows, d.rows(embedded)...)
			}
		default:
			if name == "" {
				name = field.Names[0].Name
			}
			spelled := d.spell(decl, field.Type)
			words := append([]string{name, spelled}, d.attributes(decl, spelled, readMarkers(field.Doc), tag)...)
			rows = append(rows, "\t"+strings.Join(words, " ")+"\n")
		}
	}
	return rows
}

// spell writes a type in the table's notation, and visits the structs in it.
func (d *describer) spell(in *declaration, expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return "*" + d.spell(in, expr.X)
	case *ast.MapType:
		return "map:" + d.spell(in, expr.Value)
	case *ast.ArrayType:
		if elem := d.spell(in, expr.Elt); elem != "byte" {
			return "[]" + elem
		}
		return "bytes"
	}
	name := in.resolve(expr)
	if leaf, ok := leaves[name]; ok {
		return leaf
	}
	decl := d.types[name]
	if decl == nil {
		d.errs = append(d.errs, fmt.Errorf("%s uses the unknown type %q: add it to leaves", in.pkg, name))
		return ""
	}
	if _, ok := decl.expr.(*ast.StructType); !ok {
		return d.spell(decl, decl.expr)
	}
	d.visit(name)
	return name
}

// attributes reads how the server merges and defaults a field.
func (d *describer) attributes(in *declaration, spelled string, m markers, tag reflect.StructTag) []string {
	var words []string
	listType, keys := m.last("listType"), m["listMapKey"]
	// With no list type, the server falls back on the patch strategy.
	if listType == "" && strings.HasPrefix(spelled, "[]") && strings.Contains(tag.Get("patchStrategy"), "merge") {
		if listType = "set"; tag.Get("patchMergeKey") != "" {
			listType, keys = "map", []string{tag.Get("patchMergeKey")}
		}
	}
	switch listType {
	case "map":
		words = append(words, "keys="+strings.Join(keys, ","))
	case "set":
		words = append(words, "set")
	}
	if merge := cmp.Or(m.last("mapType"), m.last("structType")); merge != "" {
		words = append(words, merge)
	}
	literal := m.last("default")
	if constant, ok := strings.CutPrefix(literal, "ref("); ok {
		if literal = d.constants[in.pkg+"."+strings.TrimSuffix(constant, ")")]; literal == "" {
			d.errs = append(d.errs, fmt.Errorf("%s: cannot resolve the default ref(%s", in.pkg, constant))
		}
	}
	if literal != "" && (spelled[0] == '*' || !slices.Contains([]string{`""`, "0", "false"}, literal)) {
		words = append(words, "default="+literal)
	}
	return words
}
