package config_test

import (
	"flag"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize/config"
)

var large = flag.Bool("large", false, "read the largest manifests, which takes a minute and 3 GB")

const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
  namespace: shop
  labels:
    app: checkout
spec:
  replicas: 3
  selector:
    matchLabels:
      app: checkout
  template:
    metadata:
      labels:
        app: checkout
    spec:
      containers:
      - name: app
        image: example.com/checkout:1.4
        ports:
        - containerPort: 80
        env:
        - name: MODE
          value: live
`

// Each file is at the limits, and is built of what costs the most: small maps in the result, and then a document
// whose tokens the YAML library holds all at once.
func TestObjectsFitInMemory(t *testing.T) {
	if !*large {
		t.Skip("needs -large")
	}
	document := func(item string, n int) string {
		return "--- [{apiVersion: v1, kind: A, a: [" + strings.Repeat(item+",", n) + "]}]\n"
	}
	chain := "---\napiVersion: v1\nkind: A\na:\n" + strings.Repeat("- a:\n   a:\n    a:\n     a:\n      a:\n", 166_000)
	aliased := "--- {apiVersion: v1, kind: A, a: &a [" + strings.Repeat("x,", 1000) + "], b: [" + strings.Repeat("*a,", 3900) + "]}\n"
	keys := "--- [{apiVersion: v1, kind: A, a: {" + strings.Repeat("&a a,", 999_000) + "}}]\n"
	for name, tt := range map[string]struct {
		text    func() string
		objects int
	}{
		"Deployments": {func() string { return strings.Repeat(deployment, 64<<20/len(deployment)) }, 64 << 20 / len(deployment)},
		"maps":        {func() string { return strings.Repeat(document("{a}", 499_000), 4) }, 4},
		"everything": {func() string {
			return document(strings.Repeat("x", 36<<20), 1) + aliased + chain + chain + document("{a}", 490_000) + document("{a}", 95_000) + document("a", 480_000) + keys
		}, 8},
	} {
		t.Run(name, func(t *testing.T) {
			objects, err := config.Objects([]byte(tt.text()))
			require.NoError(t, err)
			count := len(objects) // a failure of Len would print them all
			assert.Equal(t, tt.objects, count)
		})
		runtime.GC()
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	t.Logf("took %d MB from the system", stats.Sys/1e6)
	assert.Less(t, stats.Sys, uint64(4e9))

	_, err := config.Objects([]byte(strings.Repeat(chain, 3)))
	assert.ErrorContains(t, err, "the file passes the limit of 2250000 mappings")
}
