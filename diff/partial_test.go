package diff_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
)

func TestMergeIntoDecodedJSONKeepsWhatDesiredsGoTypeLacks(t *testing.T) {
	type port struct {
		Port int    `json:"port"`
		Name string `json:"name"`
	}
	type spec struct {
		Size  int    `json:"size,omitempty"`
		Ports []port `json:"ports"`
	}
	desired := struct {
		Spec spec `json:"spec"`
	}{spec{Ports: []port{{80, "new"}, {81, "added"}}}}

	const admins = `backup: {every: 60m, keep: [], to: null}, note: null`
	live := stored(t, yml(t, `{apiVersion: a.b/v1, kind: C, metadata: {name: a}, spec: {size: 1, %s,
			ports: [{port: 80, protocol: TCP, name: old, limit: 5}, {port: 81, protocol: UDP}]}}`, admins),
		claim{"us", "Update", yml(t, `{spec: {size: 1, ports: [{port: 80, protocol: TCP, name: old}]}}`)},
		claim{"admin", "Update", yml(t, `{spec: {%s, ports: [{port: 80, protocol: TCP, limit: 5}, {port: 81, protocol: UDP}]}}`, admins)})

	merged, report, err := diff.Merge(desired, live, diff.Writer{Manager: "us"})
	require.NoError(t, err)
	assert.Equal(t, yml(t, `{%s, ports: [{port: 80, protocol: TCP, name: new, limit: 5}, {port: 81, protocol: UDP}, {port: 81, name: added}]}`, admins),
		decode(t, marshal(t, merged["spec"])), report)
}
