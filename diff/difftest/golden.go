package difftest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/printable"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

const updateVariable = "STEADY_UPDATE"

// Golden asserts that got means the same as the file at path, which is YAML or JSON by its
// extension. The file is compared under the rules of got's type, so it may leave out a kind or
// a default, and have any order, comments and encoding. A key that the type lacks is a failure.
//
// With STEADY_UPDATE=1 in the environment, Golden writes the file instead, unless its
// meaning would stay. The file holds got's real secrets, but nothing that the rules ignore.
//
// It holds Go fields, as [Equal] reads them. What an interface holds is written as {$type: lb.roundRobin,
// $package: example.com/lb, $value: {}}; without $type, any type fits. Of a function or a channel, the file says
// only that there is one. A cycle, or a string that is not UTF-8, is a failure, and nothing is written.
//
// If got's type can hold more than JSON shows, the file gets a mark that says so: a comment in YAML, and the
// key $comment in JSON. A file without the mark also passes if it means the same as got's JSON.
func Golden(t assert.TestingT, path string, got any, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	format, ok := goldenFormats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return assert.Fail(t, fmt.Sprintf("difftest: %s: a golden file must end in .yaml, .yml or .json", path))
	}
	g := golden{path, format, got}
	file, err := g.read()
	if os.Getenv(updateVariable) == "1" && (err != nil || !g.showsAll(file, rules)) {
		// A file that holds got's JSON stays if no better one can be written.
		if failure := g.write(strictly(rules)); failure == nil {
			if l, ok := t.(logger); ok {
				l.Logf("difftest: wrote %s", path)
			}
			file, err = g.read()
		} else if err != nil || g.judge(file, rules) != "" {
			err = failure
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return assert.Fail(t, fmt.Sprintf("difftest: %s does not exist: run the test with %s=1 to create it", path, updateVariable))
	case err != nil:
		return assert.Fail(t, fmt.Sprintf("difftest: %s: %v", path, err))
	}
	message := g.judge(file, rules)
	return message == "" || assert.Fail(t, message)
}

type golden struct {
	path   string
	format goldenFormat
	got    any
}

// A goldenFile is what a file says.
type goldenFile struct {
	tree any
	// marked files hold all of a value, so that what one lacks was zero. Any other may hold only its JSON.
	marked   bool
	typeName string // of the whole value, if the mark has one
}

func (g golden) read() (goldenFile, error) {
	data, err := os.ReadFile(g.path)
	if err != nil {
		return goldenFile{}, err
	}
	return g.format.decode(data)
}

// judge returns why got is not as in the file, or "".
func (g golden) judge(file goldenFile, rules []normalize.Rule) string {
	d, err := g.compare(file, strictly(rules))
	if (err != nil || d.message != "") && !file.marked {
		// The caller's GoFields wins here, and then this finds the same.
		asJSON, errJSON := g.compare(file, slices.Concat([]normalize.Rule{normalize.AsJSON()}, rules))
		if errJSON == nil && !asJSON.foreign {
			return asJSON.message
		}
	}
	return explain(d.message, err)
}

// showsAll reports whether the file is as got by every field.
func (g golden) showsAll(file goldenFile, rules []normalize.Rule) bool {
	d, err := g.compare(file, strictly(rules))
	return err == nil && d.message == ""
}

// withGot calls use with the node of got, once all of that is known to be readable.
func (g golden) withGot(rules []normalize.Rule, use func(v *view.View, got view.Node)) error {
	return withView(rules, func(v *view.View) error {
		got := v.RootOf(g.got)
		if v.Encode(got); !v.Failed() {
			use(v, got)
		}
		return v.Err(view.Input{Name: "got", Root: got})
	})
}

// A difference is how got and a file differ. The zero value is none.
type difference struct {
	message string
	path    string // of the first change
	foreign bool   // the file has keys that got's type lacks
}

func (g golden) compare(file goldenFile, rules []normalize.Rule) (difference, error) {
	var want view.Imported
	var unknown []path.Place
	var isNil bool
	var typeName string
	err := g.withGot(rules, func(v *view.View, got view.Node) {
		in := importer{view: v, complete: file.marked}
		want.Value = in.value(v.Reading().Of(file.tree), got, "")
		unknown, isNil, typeName = in.unknown, got.Written.Type() == nil, wholeTypeName(got)
	})
	failed := func(path, format string, args ...any) difference {
		return difference{message: fmt.Sprintf(format, args...) + "\nif got is right, run the test with " + updateVariable + "=1", path: path}
	}
	switch {
	case err != nil:
		return difference{}, err
	case file.typeName != "" && typeName != "" && file.typeName != typeName:
		return failed(".", "%s holds a %s, but got is a %s", g.path, printable.Name(file.typeName), typeName), nil
	case len(unknown) > 0:
		const most = 10
		list := printable.List(len(unknown), most, func(i int) string { return printable.Name(unknown[i].String()) })
		d := failed(unknown[0].String(), "%s has keys that %T lacks: %s", g.path, g.got, list)
		d.foreign = true
		return d, nil
	case isNil && !want.IsZero(): // no type is left to say what is secret in the file
		return failed(".", "got is nil, but %s is not empty", g.path), nil
	}
	report, err := diff.Diff(want, g.got, rules...)
	if report.Empty() {
		return difference{}, err
	}
	return failed(report.Changes[0].Path, "%s", describe("Not as in "+g.path+" (file → got)", report, rules, want, g.got)), nil
}

// write replaces the file, unless what it would write does not read back as got.
func (g golden) write(rules []normalize.Rule) error {
	var file goldenFile
	err := g.withGot(rules, func(v *view.View, got view.Node) {
		file = goldenFile{export(v, got), v.Reading() == value.GoFields && hidesFromJSON(v, got), wholeTypeName(got)}
	})
	if err != nil {
		return fmt.Errorf("not written: %w", err)
	}
	data, err := g.format.encode(file)
	if err != nil {
		return err
	}
	if file, err = g.format.decode(data); err != nil {
		return fmt.Errorf("not written, since it would not read back: %w", err)
	}
	if d, err := g.compare(file, rules); err != nil {
		return err
	} else if d.message != "" {
		return fmt.Errorf("not written, since this format cannot hold the value at %s", printable.Name(d.path))
	}
	if err := os.MkdirAll(filepath.Dir(g.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(g.path, data, 0o666)
}

// hidesFromJSON reports whether another value in got's place could differ from it and have the same JSON.
func hidesFromJSON(v *view.View, got view.Node) bool {
	isOther := func(e view.Entry) bool { return !e.Described() }
	if got.Described() || got.Value.Len() > 0 && !slices.ContainsFunc(v.Entries(&got), isOther) {
		return false // built-in kinds
	}
	t := got.Written.Type()
	return t.HidesFromJSON() || t.IsStruct() && len(t.Fields()) == 0
}

// wholeTypeName returns the name of got's type if that is a struct or an error, and no Kubernetes object.
func wholeTypeName(got view.Node) string {
	if t := got.Written.Type(); got.Type == nil && (t.IsStruct() || t.IsError()) && !got.Projected() {
		if name := strings.TrimPrefix(t.Go().String(), "*"); !strings.ContainsAny(name, " \n") {
			return name
		}
	}
	return ""
}
