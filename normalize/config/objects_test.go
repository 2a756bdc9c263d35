package config_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize/config"
)

// Package main in examples/drift tests more files, and the errors.
func TestObjectsShareNothing(t *testing.T) {
	objects, err := config.Objects([]byte(`
- &pod {apiVersion: v1, kind: Pod, metadata: {generateName: a-}, spec: {priority: 1}}
- *pod
- {apiVersion: example.com/v1, kind: AllowList, metadata: {name: b}, items: [c]}
`))
	require.NoError(t, err)
	require.Len(t, objects, 3)
	clear(objects[0]["spec"].(map[string]any))
	assert.Equal(t, map[string]any{"priority": int64(1)}, objects[1]["spec"])
	assert.Equal(t, "AllowList", objects[2]["kind"])
}

func TestObjectsOfNamedList(t *testing.T) {
	const pod = "{apiVersion: v1, kind: Pod, metadata: {name: a}}"
	for list, want := range map[string][]string{
		"kind: List, metadata: {name: all}, items: [" + pod + "]":                          {"Pod"},
		"kind: List, metadata: {generateName: a-}, items: []":                              nil,
		"kind: PodList, metadata: {name: all}, items: [{metadata: {name: a}}]":             {"Pod"},
		"kind: AllowList, metadata: {name: b}, items: [{apiVersion: v1, kind: Namespace}]": {"AllowList"},
	} {
		objects, err := config.Objects([]byte("{apiVersion: v1, " + list + "}"))
		require.NoError(t, err)
		var kinds []string
		for _, o := range objects {
			kinds = append(kinds, o["kind"].(string))
		}
		assert.Equal(t, want, kinds, list)
	}
}

func TestObjectsOfManyDocuments(t *testing.T) {
	const asYAML, asJSON = "apiVersion: v1\nkind: A\n", `{"apiVersion": "v1", "kind": "A"}` + "\n"
	for _, text := range []string{
		asYAML + "---\n---\n" + asYAML + "--- # last\n" + asYAML,
		"%YAML 1.1\n---\n" + asYAML + "...\n%YAML 1.1\n# note\n---\n" + asYAML + "---\r\n" + asYAML,
		asYAML + "a: |\n  ---\n---a: b\n---\n" + asYAML + "--- " + asJSON,
		asJSON + asJSON + "null\n" + asJSON,
		asJSON + "---\n" + asJSON + "---\n" + asYAML,
	} {
		objects, err := config.Objects([]byte(text))
		require.NoError(t, err, text)
		assert.Len(t, objects, 3, text)
	}
	for text, want := range map[string]string{
		asYAML + "---\n" + asYAML + "---\nkind: A\n":          "line 7: the object has no apiVersion",
		asYAML + "---\n" + asYAML + "---\na:\n\tb: c\n":       "line 8: found character that cannot start any token (line 8 is indented with a tab)",
		asJSON + "---\n" + asJSON + "---\na: 'b\n---\n":       "line 5: a quote is never closed",
		asJSON + asJSON + asJSON + `{"a": 1 "b": 2}` + asJSON: "line 4, column 9: expected a comma or }",
	} {
		_, err := config.Objects([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestObjectsLimit(t *testing.T) {
	_, err := config.Objects(make([]byte, 64<<20+1))
	assert.EqualError(t, err, "config: manifest: the file is longer than the limit of 64 MiB")

	const object = `{"apiVersion": "v1", "kind": "A", "a": [`
	for text, want := range map[string]string{
		strings.Repeat("---\n", 5_000_001):               "line 5000001, column 3: the file passes the limit of 5000000 keys and items",
		strings.Repeat("[],", 2_500_001):                 "the file passes the limit of 5000000 keys and items",
		"a:\n" + strings.Repeat("- b\n", 1_000_000):      "line 1000001, column 1: a document passes the limit of 1000000",
		"---\n" + strings.Repeat("#\n\n", 1_000_000):     "a document passes the limit of 1000000",
		object + strings.Repeat("1,", 1_000_000) + "1]}": "a document passes the limit of 1000000",
	} {
		_, err = config.Objects([]byte(text))
		require.ErrorContains(t, err, want)
	}

	copies := func(n int) []byte {
		return []byte("--- {apiVersion: v1, kind: A, a: &a " + strings.Repeat("x", 1<<20) + ", b: [" + strings.Repeat("*a,", n) + "]}")
	}
	_, err = config.Objects(copies(63))
	require.NoError(t, err)
	_, err = config.Objects(copies(64))
	assert.ErrorContains(t, err, "aliases expand past the limit of 64 MiB")
}

// What Objects returns is JSON, which it reads back the same.
func FuzzObjects(f *testing.F) {
	f.Add([]byte("apiVersion: v1\nkind: A\na: &a {on: 010, b: [1.5, ~]}\nc: {<<: *a}\n---\n"))
	f.Add([]byte(`{"apiVersion": "v1", "kind": "AList", "items": [{"a": "\ud83d\ude00", "b": 1e2}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		objects, err := config.Objects(data)
		if err != nil {
			require.Regexp(t, `^config: manifest: line [1-9]\d*[:,] [ -~]+$`, err.Error())
			return
		}
		first, err := json.Marshal(objects)
		require.NoError(t, err)
		again, err := config.Objects(first)
		require.NoError(t, err)
		second, err := json.Marshal(again)
		require.NoError(t, err)
		require.JSONEq(t, string(first), string(second))
	})
}
