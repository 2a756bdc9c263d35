package kube_test

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/internal/kube"
	"github.com/steady/steady/normalize"
)

func decode(t *testing.T, text string) (object any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &object), text)
	return object
}

func hash(t *testing.T, text string) string {
	t.Helper()
	sum, err := normalize.Hash(decode(t, text))
	require.NoError(t, err, text)
	return sum
}

func checkCorpus(t *testing.T) {
	t.Helper()
	text, err := os.ReadFile("testdata/hashes.txt")
	require.NoError(t, err)
	want, checked := "", 0
	for line := range strings.Lines(string(text)) {
		switch {
		case strings.HasPrefix(line, "v1-"):
			want = strings.TrimSpace(line)
		case strings.HasPrefix(line, "\t"):
			assert.Equal(t, want, hash(t, line[1:]), line)
			checked++
		}
	}
	assert.Greater(t, checked, 100)
}

func TestHashesAreFrozen(t *testing.T) { checkCorpus(t) }

func TestLaterReleaseReachesEqualButNotHash(t *testing.T) {
	const (
		bare    = `{apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {}}`
		spelled = `{apiVersion: coordination.k8s.io/v1, kind: Lease, spec: {novel: 3}}`
	)
	equal := func() bool {
		same, err := diff.Equal(decode(t, bare), decode(t, spelled))
		require.NoError(t, err)
		return same
	}
	before := []string{hash(t, bare), hash(t, spelled)}
	require.False(t, equal())

	kube.PretendLater(t, "\ncoordination/v1.LeaseSpec\n\tnovel *number default=3\n")
	assert.True(t, equal())
	assert.Equal(t, before, []string{hash(t, bare), hash(t, spelled)})
	checkCorpus(t)
}
