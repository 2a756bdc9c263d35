package owner_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/owner"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
)

func service(managedFields string) string {
	return `{"apiVersion": "v1", "kind": "Service",
		"metadata": {"name": "web", "labels": {"a": "1", "b": "2"}, "finalizers": ["x", "y"], "managedFields": [` + managedFields + `]},
		"spec": {"type": "ClusterIP", "sessionAffinity": "ClientIP", "selector": {"app": "web"},
			"ports": [{"port": 53, "protocol": "TCP", "name": "tcp"}, {"port": 53, "protocol": "UDP", "name": "udp"}]}}`
}

const managed = `
	{"manager": "us", "operation": "Apply", "fieldsV1": {
		"f:metadata": {"f:labels": {"f:a": {}}, "f:finalizers": {"v:\"x\"": {}}},
		"f:spec": {"f:selector": {}, "f:ports": {"k:{\"port\":53}": {".": {}, "f:port": {}}}}}},
	{"manager": "us", "operation": "Update", "fieldsV1": {"f:spec": {"f:type": {}}}},
	{"manager": "us", "operation": "Update", "subresource": "status", "fieldsV1": {"f:metadata": {"f:finalizers": {"v:\"y\"": {}}}}},
	{"manager": "them", "operation": "Update", "fieldsV1": {
		"f:metadata": {"f:labels": {"f:a": {}, "f:b": {}}},
		"f:spec": {"f:ports": {"k:{\"protocol\":\"TCP\", \"port\":53.0}": {"f:name": {}}, "k:{\"port\":53,\"protocol\":\"UDP\"}": {".": {}}}}}}`

func decode(t *testing.T, text string) any {
	t.Helper()
	x, err := value.Decode([]byte(text))
	require.NoError(t, err)
	return x
}

// subject is a live object, opened for questions.
type subject struct {
	view *view.View
	live view.Node
	root *owner.Cursor
}

func open(t *testing.T, live string, w owner.Writer) subject {
	t.Helper()
	v := view.New(rule.Rule{}, view.Predicting)
	t.Cleanup(v.Close)
	node := v.Root(value.Of(decode(t, live)))
	return subject{v, node, owner.Root(v, node, w)}
}

// at follows a dotted path of names and indexes.
func (s subject) at(path string) *owner.Cursor {
	node, place := s.live, s.root
	for step := range strings.SplitSeq(path, ".") {
		if i, err := strconv.Atoi(step); err == nil {
			keys := node.Keys()
			node = s.view.Item(&node, i)
			place = place.Item(node, keys)
		} else {
			node = s.view.Member(node, step)
			place = place.Member(step, node)
		}
	}
	return place
}

func (s subject) expect(t *testing.T, owners map[string]owner.Owners) {
	t.Helper()
	for path, want := range owners {
		assert.Equal(t, want, s.at(path).Owners(), path)
	}
	require.NoError(t, s.view.Err())
}

var (
	nobody = owner.Owners{}
	mine   = owner.Owners{Mine: true}
	theirs = owner.Owners{Theirs: true, TheirsItself: true, Managers: []string{"them"}}
	// ourOther is a claim under the caller's name, made in another way than it writes.
	ourOther = owner.Owners{Theirs: true, TheirsItself: true}
)

func TestUnderApply(t *testing.T) {
	open(t, service(managed), owner.Writer{Manager: "us", Apply: true}).expect(t, map[string]owner.Owners{
		"metadata.labels.a":     {Mine: true, Theirs: true, TheirsItself: true, Managers: []string{"them"}},
		"metadata.labels.b":     theirs,
		"metadata.finalizers.0": mine,
		"metadata.finalizers.1": ourOther,
		"spec.type":             ourOther,
		"spec.sessionAffinity":  nobody,
		"spec.ports.0":          {Mine: true, Theirs: true, Managers: []string{"them"}}, // keys pair by meaning
		"spec.ports.0.port":     mine,
		"spec.ports.0.name":     theirs,
		"spec.ports.1":          theirs,
		"spec.ports.1.name":     nobody,
	})
}

func TestUnderUpdate(t *testing.T) {
	open(t, service(managed), owner.Writer{Manager: "us"}).expect(t, map[string]owner.Owners{
		"spec.type": mine, "spec.selector": mine, "metadata.finalizers.1": ourOther,
	})
}

func TestPreviousAdoptsWhatStillStands(t *testing.T) {
	previous := value.Of(decode(t, `{"metadata": {"labels": {"b": "2"}}, "spec": {"sessionAffinity": "None", "ports": [{"port": 53, "name": "old"}]}}`))
	open(t, service(managed), owner.Writer{Manager: "us", Previous: previous}).expect(t, map[string]owner.Owners{
		"metadata.labels.b":    mine,
		"spec.sessionAffinity": mine,
		"spec.ports.0.name":    {Mine: true, Theirs: true, TheirsItself: true, Managers: []string{"them"}},
	})
	open(t, service(managed), owner.Writer{Manager: "us", Apply: true, Previous: previous}).expect(t, map[string]owner.Owners{
		"metadata.labels.b": theirs, "spec.sessionAffinity": nobody,
	})
}

func TestWithoutManagedFields(t *testing.T) {
	guess := open(t, service(""), owner.Writer{Manager: "us"})
	assert.True(t, guess.root.Guessed())
	guess.expect(t, map[string]owner.Owners{"spec.ports.1": mine, "metadata.labels.a": nobody})

	previous := value.Of(decode(t, `{"metadata": {"labels": {"a": "0"}}, "spec": {"ports": [{"port": 53}]}}`))
	open(t, service(""), owner.Writer{Previous: previous}).expect(t, map[string]owner.Owners{
		"metadata.labels.a": mine, "metadata.labels.b": nobody, "spec.ports.0": mine, "spec.ports.1": nobody,
		"spec.type": mine, "spec.sessionAffinity": nobody, // a default is the caller's while live holds it
	})
	open(t, service(""), owner.Writer{Apply: true, Previous: previous}).expect(t, map[string]owner.Owners{"spec.type": nobody})
}

func TestAssumeOwnsUnclaimed(t *testing.T) {
	s := open(t, service(managed), owner.Writer{Manager: "us", Apply: true})
	s.root = s.root.AssumeOwnsUnclaimed()
	s.expect(t, map[string]owner.Owners{"spec.type": mine, "spec.sessionAffinity": mine, "metadata.labels.b": theirs})
}

func TestShape(t *testing.T) {
	s := open(t, service(managed), owner.Writer{Manager: "us"})
	for path, want := range map[string]owner.Shape{
		"spec.selector":        {Known: true},
		"metadata.finalizers":  {Known: true, Granular: true},
		"spec.ports":           {Known: true, Granular: true, Keys: []string{"port", "protocol"}},
		"metadata.annotations": {},
	} {
		assert.Equal(t, want, s.at(path).Shape(), path)
	}
}

func TestOtherManagers(t *testing.T) {
	assert.Empty(t, open(t, service(managed), owner.Writer{Manager: "them"}).root.OtherManagers())
	assert.Equal(t, []string{`"them" (Update)`, `"us" (Apply)`, `"us" (Update)`, `"us" (status)`},
		open(t, service(managed), owner.Writer{Manager: "them", Apply: true}).root.OtherManagers())
}

var malformed = []string{`[]`, `{"f:spec": 1}`, `{"f:spec": {"f:ports": {"k:{": {}}}}`, `{"f:spec": {"f:ports": {"k:{\"port\":53}": "x"}}}`}

func entryOf(fields string) string { return fmt.Sprintf(`{"manager": "us", "fieldsV1": %s}`, fields) }

func TestMalformedEntryIsNamed(t *testing.T) {
	for _, fields := range malformed {
		s := open(t, service(entryOf(`{}`)+","+entryOf(fields)), owner.Writer{Manager: "us"})
		s.at("spec.ports.0").Owners()
		assert.ErrorContains(t, s.view.Err(), "metadata.managedFields[1].fieldsV1", fields)
	}
}

// Whatever managedFields say, a value that desired changes is reported, and Merge leaves no drift.
func FuzzManagedFields(f *testing.F) {
	f.Add(managed, true)
	f.Add(managed, false)
	f.Add(`null, 1, {"manager": 2}`, true)
	for _, fields := range malformed {
		f.Add(entryOf(fields), false)
	}
	f.Fuzz(func(t *testing.T, entries string, apply bool) {
		if _, err := value.Decode([]byte("[" + entries + "]")); err != nil || len(entries) > 4000 {
			return
		}
		desired := decode(t, `{"apiVersion": "v1", "kind": "Service", "spec": {"ports": [{"port": 53, "name": "dns"}]}}`)
		w := diff.Writer{Manager: "us", Apply: apply}
		merged, report, err := diff.Merge(desired, decode(t, service(entries)), w)
		if err != nil {
			require.ErrorContains(t, err, "metadata.managedFields[")
			return
		}
		require.Contains(t, report.Changes, diff.Change{Path: "spec.ports[port=53,protocol=TCP].name", Kind: diff.Modified, From: "tcp", To: "dns"})
		again, err := diff.Drift(desired, merged, w)
		require.NoError(t, err)
		require.Empty(t, again.Changes)
	})
}
