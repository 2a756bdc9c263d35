package fieldset_test

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/internal/fieldset"
	"github.com/steady/steady/internal/value"
)

func decode[T any](t *testing.T, text string) (decoded T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(text), &decoded))
	return decoded
}

func TestEntries(t *testing.T) {
	const list = `[{"manager": "shop", "operation": "Apply", "apiVersion": "v1", "time": "2030-01-02T03:04:05Z", "fieldsType": "FieldsV1",
		"fieldsV1": {"f:data": {".": {}, "f:a": {}}}}, {"manager": "scaler", "operation": "Update", "subresource": "scale", "fieldsV1": {}}]`
	entries, err := fieldset.Entries(value.Of(decode[any](t, `{"metadata": {"managedFields": `+list+`}}`)))
	require.NoError(t, err)
	written, err := json.Marshal(entries)
	require.NoError(t, err)
	assert.JSONEq(t, list, string(written), "nothing is lost on the way back")

	entries, err = fieldset.Entries(value.Of(decode[any](t, `{"metadata": {}}`)))
	require.NoError(t, err)
	assert.Empty(t, entries)
}

func TestMalformedEntriesNameTheirPlace(t *testing.T) {
	for list, want := range map[string]string{
		`"text"`:                        "metadata.managedFields: it is",
		`[{}, 3]`:                       "metadata.managedFields[1]: ",
		`[{"fieldsV1": {"f:a": true}}]`: "metadata.managedFields[0]: ",
	} {
		_, err := fieldset.Entries(value.Of(decode[any](t, `{"metadata": {"managedFields": `+list+`}}`)))
		assert.ErrorContains(t, err, want, list)
	}
}

func TestSameWriter(t *testing.T) {
	entry := func(manager, operation, version, subresource string) fieldset.Entry {
		return fieldset.Entry{Manager: manager, Operation: operation, APIVersion: version, Subresource: subresource}
	}
	applied, updated := entry("a", fieldset.Apply, "v1", ""), entry("a", fieldset.Update, "v1", "")
	assert.True(t, updated.SameWriter(updated))
	assert.True(t, applied.SameWriter(entry("a", fieldset.Apply, "v2", "")), "an applier has one entry for all versions")
	assert.False(t, updated.SameWriter(entry("a", fieldset.Update, "v2", "")), "an updater has one for each")
	assert.False(t, applied.SameWriter(updated))
	assert.False(t, applied.SameWriter(entry("b", fieldset.Apply, "v1", "")))
	assert.False(t, applied.SameWriter(entry("a", fieldset.Apply, "v1", "status")))
}

func TestUnionKeepsAPlaceThatGainsParts(t *testing.T) {
	union := decode[fieldset.Set](t, `{"f:a": {}}`).Union(decode[fieldset.Set](t, `{"f:a": {"f:b": {}}}`))
	assert.Equal(t, decode[fieldset.Set](t, `{"f:a": {".": {}, "f:b": {}}}`), union)
}

// members is a set's slow twin: the path of each place that is in it.
func members(s fieldset.Set, at string) map[string]bool {
	all := map[string]bool{}
	for key, below := range s {
		switch {
		case key == ".":
			all[at] = true
		case len(below) == 0:
			all[at+key+"/"] = true
		default:
			maps.Copy(all, members(below, at+key+"/"))
		}
	}
	return all
}

func randomSet(r *rand.Rand, depth int, withItself bool) fieldset.Set {
	s := fieldset.Set{}
	for _, key := range []string{"f:a", "f:b", `k:{"name":"c"}`} {
		if depth > 0 && r.IntN(2) == 0 {
			s[key] = randomSet(r, depth-1, withItself)
			if withItself && len(s[key]) > 0 && r.IntN(2) == 0 {
				s[key]["."] = fieldset.Set{}
			}
		}
	}
	return s
}

func TestUnionAndSplitAgreeWithSetsOfPaths(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		a, b, places := randomSet(r, 3, true), randomSet(r, 3, true), randomSet(r, 3, false)
		inA, inB := members(a, ""), members(b, "")

		either := maps.Clone(inA)
		maps.Copy(either, inB)
		require.Equal(t, either, members(a.Union(b), ""), "%v and %v", a, b)

		inside, outside := map[string]bool{}, maps.Clone(inA)
		for member := range inA {
			for place := range members(places, "") {
				if strings.HasPrefix(member, place) {
					inside[member] = true
					delete(outside, member)
				}
			}
		}
		within, rest := a.Split(places)
		require.Equal(t, inside, members(within, ""), "%v at %v", a, places)
		require.Equal(t, outside, members(rest, ""), "%v at %v", a, places)

		require.Equal(t, inA, members(a, ""), "an input was modified")
		require.Equal(t, inB, members(b, ""), "an input was modified")
	}
}
