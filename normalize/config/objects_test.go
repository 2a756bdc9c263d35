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

func TestObjectsLimit(t *testing.T) {
	_, err := config.Objects(make([]byte, 64<<20+1))
	assert.EqualError(t, err, "config: manifest: the file is longer than the limit of 64 MiB")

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
