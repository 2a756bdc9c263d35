package difftest_test

import (
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

type stampedNote struct {
	time.Time
	Note string
}

type linkedItem struct {
	Name   string
	Parent *linkedItem `json:"-"`
}

type codeError struct{ Code int }

func (e codeError) Error() string { return fmt.Sprint("code ", e.Code) }

// releasedValues are those from which the first release wrote the files in testdata/released.
func releasedValues() map[string]any {
	type state struct {
		picker any
		errs   []error
		groups map[string][]string
		raw    []byte
		month  time.Month
		ratio  float64
		hook   func()
		balancer
	}
	type wrapped struct{ inner any }
	root := &linkedItem{Name: "a"}
	root.Parent = root
	return map[string]any{
		"hidden":    session{"bob", "hunter2"},
		"types":     list{roundRobin{}, session{"bob", "x"}, time.Second, codeError{1}},
		"patch":     object{"labels": object{"x": nil}, "ports": list{}},
		"groups":    map[string][]string{"admins": {}, "viewers": {"a"}},
		"marshaler": []any{password("a"), stampedNote{time.Unix(1, 0), "a"}},
		"link":      root,
		"services":  list{service(object{"type": "NodePort"}), secret("stringData", "a")},
		"fields": state{
			picker: &roundRobin{}, errs: []error{codeError{1}, codeError{2}, errors.New("down")}, groups: map[string][]string{"a": nil},
			raw: []byte("text"), month: time.May, ratio: math.Inf(1), hook: func() {}, balancer: balancer{timeout: time.Minute},
		},
		"nested": list{wrapped{roundRobin{}}, wrapped{codeError{1}}, wrapped{leastConn{}}},
	}
}

func TestFilesOfTheFirstReleaseStillPass(t *testing.T) {
	t.Setenv("STEADY_UPDATE", "")
	for name, got := range releasedValues() {
		for _, extension := range []string{".yaml", ".json"} {
			path := filepath.Join("testdata", "released", name+extension)
			difftest.Golden(t, path, got)
			assert.False(t, difftest.Golden(new(recorder), path, object{"other": 1}), path)
		}
	}
}

func TestUpdatingAnOlderFileAddsWhatItDoesNotShow(t *testing.T) {
	path := file(t, "a.yaml", "user: bob\n")
	says("Token").check(t, func(t assert.TestingT) bool {
		return difftest.Golden(t, path, session{"bob", "a"}, normalize.GoFields())
	})
	t.Setenv("STEADY_UPDATE", "1")
	difftest.Golden(t, path, session{"bob", "a"})
	require.Equal(t, "# difftest: every field counts in difftest_test.session\nToken: a\nuser: bob\n", content(t, path))

	// No file holds a cycle, so the one with its JSON stays.
	const json = "Name: a\n"
	path = file(t, "b.yaml", json)
	difftest.Golden(t, path, releasedValues()["link"])
	assert.Equal(t, json, content(t, path))
	says("not written", "a cycle").check(t, func(t assert.TestingT) bool {
		return difftest.Golden(t, filepath.Join(filepath.Dir(path), "new.yaml"), releasedValues()["link"])
	})
}
