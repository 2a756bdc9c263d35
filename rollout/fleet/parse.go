package fleet

import (
	"fmt"
	"reflect"

	"github.com/steady/steady/internal/textfile"
	"github.com/steady/steady/internal/yamldoc"
	"github.com/steady/steady/selector"
)

const maxFileSize = 4 << 20

// Parse reads the rolloutStrategy of a fleet.yaml, in UTF-8, or in UTF-16 with a byte order mark.
// A file without one gives Fleet's defaults.
//
// Like Fleet, it reads only the first document, ignores the case of keys and those that it does not know, takes the
// last of a repeated key, and leaves judging limits and selectors to [Decide]. An error names the line and the key.
// A file over 4 MiB is refused, as is a strategy that aliases expand to over 16 MiB.
//
// A misspelt setting therefore shows in explanations as "Fleet's default". An unquoted name or label that YAML 1.1
// would respell, such as no, 010 or 1.10, is an error.
func Parse(fleetYAML []byte) (Strategy, error) {
	spec, err := parse(fleetYAML)
	if err != nil {
		return Strategy{}, fmt.Errorf("fleet: %w", err)
	}
	return Strategy{spec}, nil
}

func parse(data []byte) (spec strategySpec, err error) {
	if len(data) > maxFileSize {
		return spec, fmt.Errorf("the file has %d bytes, over the limit of %d", len(data), maxFileSize)
	}
	if data, err = textfile.Decode(data); err != nil {
		return spec, err
	}
	roots, err := yamldoc.ParseFirst(string(data), 1)
	if err != nil || len(roots) == 0 {
		return spec, err
	}
	root := node{Node: roots[0], reading: new(reading)}
	var file struct{ RolloutStrategy strategySpec }
	root.read(reflect.ValueOf(&file).Elem())
	return file.RolloutStrategy, root.err
}

// read sets v to what n holds. The keys of a struct are the names of its fields, which are those of its JSON.
func (n node) read(v reflect.Value) {
	v.SetZero() // the last of a repeated key wins whole
	switch into := v.Addr().Interface().(type) {
	case *string:
		*into = n.text()
	case *int:
		*into = int(n.integer("an integer"))
	case *limit:
		if into.isText = n.ShortTag() == "!!str"; into.isText {
			into.text = n.Value
		} else {
			into.count = n.integer("an integer or a percentage")
		}
	case *selector.Labels:
		*into = selector.Labels{}
		for _, label := range n.fields() {
			(*into)[label.key.text()] = label.value.text()
		}
	default:
		n.readParts(v)
	}
}

// readParts reads a slice, a struct, or a pointer, which null leaves nil.
func (n node) readParts(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Slice:
		for i, item := range n.items() {
			v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
			item.read(v.Index(i))
		}
	case kind == reflect.Struct:
		for _, f := range n.fields() {
			if field := v.FieldByNameFunc(f.isNamed); field.IsValid() {
				f.value.read(field)
			}
		}
	case !n.null():
		v.Set(reflect.New(v.Type().Elem()))
		n.read(v.Elem())
	}
}
