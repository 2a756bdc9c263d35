package conformance

import (
	"errors"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/normalize"
)

// stage is one object that the manual's loop keeps on a real server.
type stage struct {
	child
	*apiserver.Resource
	t *testing.T

	desired object
	strip   bool     // the cache has no managedFields
	writes  []string // their methods
}

// What the loop may send.
const (
	applied = http.MethodPatch
	updated = http.MethodPut
)

// newStage names the object "web", and puts it in the namespace "work" unless the manifest has another.
func newStage(t *testing.T, server *apiserver.Server, manifest string, rules ...normalize.Rule) *stage {
	t.Helper()
	s := &stage{t: t, desired: patched(object{"metadata": object{"name": "web"}}, parse(t, manifest))}
	eventually(t, func() (err error) {
		s.Resource, err = server.Resource(view(s.desired).GroupVersionKind())
		return err
	})
	if s.Namespaced && view(s.desired).GetNamespace() == "" {
		view(s.desired).SetNamespace("work")
	}
	api, err := s.Dynamic(view(s.desired).GetNamespace(), func(method string, accepted bool) {
		if !accepted {
			method += " refused"
		}
		s.writes = append(s.writes, method)
	})
	require.NoError(t, err)
	s.child = child{api: api, manager: us, rules: rules}
	t.Cleanup(func() { assert.NoError(t, s.Delete(s.desired)) })
	return s
}

// created has the loop create the object.
func (s *stage) created() *stage {
	s.t.Helper()
	s.settles(applied)
	return s
}

// want changes desired by a JSON merge patch.
func (s *stage) want(patch string) { s.desired = patched(s.desired, parse(s.t, patch)) }

// they updates the object as another manager.
func (s *stage) they(patch string) {
	s.t.Helper()
	w, changes := apiserver.Write{Manager: them}, parse(s.t, patch)
	if changes["status"] != nil {
		w.Subresource = "status"
	}
	_, err := s.Update(patched(s.live(), changes), w)
	require.NoError(s.t, err)
}

// live returns nil if there is no object.
func (s *stage) live() object {
	s.t.Helper()
	live, err := s.Get(s.desired)
	if apierrors.IsNotFound(err) {
		return nil
	}
	require.NoError(s.t, err)
	return live
}

func (s *stage) cached() *unstructured.Unstructured {
	live := s.live()
	if live == nil {
		return nil
	}
	if s.strip {
		view(live).SetManagedFields(nil)
	}
	return view(live)
}

// says checks the remedy, and returns the report.
func (s *stage) says(remedy diff.Remedy) diff.Report {
	s.t.Helper()
	report, err := diff.Drift(s.desired, s.cached(), diff.Writer{Manager: us, Apply: true}, s.rules...)
	require.NoError(s.t, err)
	require.Equal(s.t, remedy, report.Remedy(), "%v", report)
	return report
}

// passes runs the loop as a controller would, a few times, and returns what it wrote and how the last pass ended.
func (s *stage) passes() (writes []string, err error) {
	s.writes = nil
	for range 4 {
		if err = s.ensure(s.t.Context(), view(s.desired), s.cached()); !errors.Is(err, errLater) && !errors.Is(err, errManual) {
			require.NoError(s.t, err)
		}
	}
	return s.writes, err
}

// settles checks that the loop comes to rest after exactly these writes.
func (s *stage) settles(writes ...string) {
	s.t.Helper()
	s.ends(nil, writes...)
}

func (s *stage) ends(with error, writes ...string) {
	s.t.Helper()
	made, err := s.passes()
	require.ErrorIs(s.t, err, with)
	require.Equal(s.t, writes, made)
}

// rests checks that a restarted controller, which has no receipt, writes nothing.
func (s *stage) rests() {
	s.t.Helper()
	s.receipt = diff.Receipt{}
	s.settles()
}

// covered checks that only the receipt spares the loop this remedy.
func (s *stage) covered(remedy diff.Remedy) diff.Report {
	s.t.Helper()
	covers, err := s.receipt.Covers(s.desired, s.cached(), s.rules...)
	require.NoError(s.t, err)
	require.True(s.t, covers, "the receipt does not cover the object")
	return s.says(remedy)
}

// refused checks that the server refuses an apply of desired.
func (s *stage) refused() {
	s.t.Helper()
	_, err := s.Update(s.desired, apiserver.Write{Manager: us, Apply: true, DryRun: true})
	require.True(s.t, apierrors.IsInvalid(err), "%v", err)
}

// at returns what live holds at a path of dotted names. A list stands for its first item.
func (s *stage) at(path string) any {
	var v any = s.live()
	for name := range strings.SplitSeq(path, ".") {
		if list, ok := v.([]any); ok {
			v = list[0]
		}
		members, _ := v.(object)
		v = members[name]
	}
	return v
}

func hasNote(t *testing.T, report diff.Report, path, text string) {
	t.Helper()
	assert.True(t, slices.ContainsFunc(report.Notes, func(n diff.Note) bool { return n.Path == path && strings.Contains(n.Text, text) }),
		"no note at %s has %q:\n%v", path, text, report)
}
