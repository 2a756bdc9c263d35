package difftest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/stretchr/testify/assert"

	"github.com/steady/steady/diff"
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
func Golden(t assert.TestingT, path string, got any, rules ...normalize.Rule) bool {
	if h, ok := t.(helper); ok {
		h.Helper()
	}
	format, ok := goldenFormats[strings.ToLower(filepath.Ext(path))]
	if !ok {
		return assert.Fail(t, fmt.Sprintf("difftest: %s: a golden file must end in .yaml, .yml or .json", path))
	}
	g := golden{path, format, got}
	tree, err := g.read()
	if os.Getenv(updateVariable) == "1" && (err != nil || !g.holds(tree, rules)) {
		if err = g.write(rules); err == nil {
			if l, ok := t.(logger); ok {
				l.Logf("difftest: wrote %s", path)
			}
			tree, err = g.read()
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return assert.Fail(t, fmt.Sprintf("difftest: %s does not exist: run the test with %s=1 to create it", path, updateVariable))
	case err != nil:
		return assert.Fail(t, fmt.Sprintf("difftest: %s: %v", path, err))
	}
	message := g.against(tree).run(t, rules)
	return message == "" || assert.Fail(t, message)
}

type golden struct {
	path   string
	format goldenFormat
	got    any
}

func (g golden) read() (any, error) {
	data, err := os.ReadFile(g.path)
	if err != nil {
		return nil, err
	}
	return g.format.decode(data)
}

func (g golden) holds(tree any, rules []normalize.Rule) bool {
	f, _, err := g.against(tree).decide(rules)
	return f == nil && err == nil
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

// against returns the judge of got and a file's tree.
func (g golden) against(tree any) judge {
	return func(rules []normalize.Rule) (*failure, error) {
		var want value.Value
		var unknown []string
		var isNil bool
		err := g.withGot(rules, func(v *view.View, got view.Node) {
			imported, places := v.Import(v.Reading().Of(tree), got)
			want, isNil = imported, got.Written.Type() == nil
			for _, place := range places {
				unknown = append(unknown, place.String())
			}
		})
		switch {
		case err != nil:
			return nil, err
		case len(unknown) > 0:
			const most = 10
			list := printable.List(len(unknown), most, func(i int) string { return printable.Name(unknown[i]) })
			return g.failed(unknown, fmt.Sprintf("%s has keys that %T lacks: %s", g.path, g.got, list)), nil
		case isNil && !want.IsZero(): // no type is left to say what is secret in the file
			return g.failed([]string{"."}, fmt.Sprintf("got is nil, but %s is not empty", g.path)), nil
		}
		report, err := diff.Diff(want, g.got, rules...)
		f := newFailure("Not as in "+g.path+" (file → got)", report, rules, want, g.got)
		if f == nil {
			return nil, err
		}
		return g.failed(f.paths, f.message()), nil
	}
}

func (golden) failed(paths []string, message string) *failure {
	return &failure{paths, func() string {
		return message + "\nif got is right, run the test with " + updateVariable + "=1"
	}}
}

// write replaces the file, unless what it would write does not read back as got.
func (g golden) write(rules []normalize.Rule) error {
	var exported any
	_, _, err := judge(func(rules []normalize.Rule) (*failure, error) {
		return nil, g.withGot(rules, func(v *view.View, got view.Node) { exported = v.Export(got) })
	}).decide(rules)
	if err != nil {
		return err
	}
	data, err := g.format.encode(exported)
	if err != nil {
		return err
	}
	tree, err := g.format.decode(data)
	if err != nil {
		return fmt.Errorf("not written, since it would not read back: %w", err)
	}
	if f, _, err := g.against(tree).decide(rules); err != nil {
		return err
	} else if f != nil {
		return fmt.Errorf("not written, since this format cannot hold the value at %s", printable.Name(f.paths[0]))
	}
	if err := os.MkdirAll(filepath.Dir(g.path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(g.path, data, 0o666)
}
