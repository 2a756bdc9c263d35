package normalize_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/normalize"
)

func fromYAML(t *testing.T, format string, args ...any) (tree any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal(fmt.Appendf(nil, format, args...), &tree))
	return tree
}

// thingCRD returns the rule for a kind whose spec has one schema in v1, and another in the storage version.
func thingCRD(t *testing.T, served, stored string) normalize.Rule {
	t.Helper()
	const version = `{name: %s, storage: %t, schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}}`
	return normalize.CRD(fromYAML(t, `{spec: {group: example.com, names: {kind: Thing}, versions: [`+version+`, `+version+`]}}`,
		"v1", false, served, "v2", true, stored))
}

// In each row the first release gave one hash to two meanings. The value without the construct keeps it.
func TestTwoMeaningsNeverShareAHash(t *testing.T) {
	const (
		thing     = `{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: %s}`
		pod       = `{apiVersion: v1, kind: Pod, spec: {containers: [{name: a, image: "https://example.com/app", %s}]}}`
		free      = `{type: object, x-kubernetes-preserve-unknown-fields: true}`
		anyValues = `{type: object, additionalProperties: true}`
		defaulted = `{type: object, additionalProperties: {type: string, default: x}}`
		list      = `{type: object, properties: {a: {type: array, items: {type: string}, %s}}}`
	)
	for name, c := range map[string]struct {
		object, keeps string
		others        []string
		rule          normalize.Rule
		hash          string
	}{
		"an endpoint's first address": {
			object: `{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, endpoints: [{addresses: %s}]}`,
			keeps:  `[10.0.0.1, 10.0.0.3, 10.0.0.2]`, others: []string{`[10.0.0.2, 10.0.0.1, 10.0.0.3]`},
			hash: "v1-bdlz7b7rdngqnluw3bj6kpfxwniptij5",
		},
		"a volume's first access mode": {
			object: `{apiVersion: v1, kind: PersistentVolume, spec: {accessModes: %s}}`,
			keeps:  `[ReadOnlyMany, ReadWriteOnce]`, others: []string{`[ReadWriteOnce, ReadOnlyMany]`},
			hash: "v1-as7l7e7osc52zcyfhsqvrctj7tduqdpb",
		},
		"preserved fields": {
			object: thing, keeps: `{b: {}}`, others: []string{`{a: null, b: {}}`, `{a: [], b: {}}`, `{b: {c: null}}`},
			rule: thingCRD(t, free, free), hash: "v1-4wq4u3ul76cz7kebb5s3fymfmqe7pnd4",
		},
		"additionalProperties: true": {
			object: thing, keeps: `{b: {c: 1}}`, others: []string{`{a: null, b: {c: 1}}`, `{a: [], b: {c: 1}}`},
			rule: thingCRD(t, anyValues, anyValues), hash: "v1-3h6sftsjho5uce3oqw63uq2fb47532u6",
		},
		"a map whose values have a default": {
			object: thing, keeps: `{b: x}`, others: []string{`{a: null, b: x}`},
			rule: thingCRD(t, defaulted, defaulted), hash: "v1-vlm4k7k3suxnabnetkstawrlvw7n3ff3",
		},
		"a default of the storage version": {
			object: thing, keeps: `{}`, others: []string{`{a: []}`},
			rule: thingCRD(t, fmt.Sprintf(list, ""), fmt.Sprintf(list, "default: [x]")), hash: "v1-nmjpgvxcz6uqefbplcjpn3tc3twtszbx",
		},
		"a reference": {
			object: `{apiVersion: v1, kind: Secret, name: db, %s}`, others: []string{`type: Opaque`},
			hash: "v1-ren75mvfsdqryugolyvaaswfn6andcwb",
		},
		"an invalid image": {object: pod, others: []string{`imagePullPolicy: Always`}, hash: "v1-e2j67pdbkucit4igvokdvy2vp25zlg7n"},
		"its real default": {object: pod, keeps: `imagePullPolicy: IfNotPresent`, hash: "v1-jr7skajvntq462vcb7qwtvcnz4jhsjht"},
	} {
		t.Run(name, func(t *testing.T) {
			hashOf := func(part string) string {
				hash, err := normalize.Hash(fromYAML(t, c.object, part), c.rule)
				require.NoError(t, err)
				return hash
			}
			assert.Equal(t, c.hash, hashOf(c.keeps))
			seen := []string{c.hash}
			for _, other := range c.others {
				assert.NotContains(t, seen, hashOf(other), other)
				seen = append(seen, hashOf(other))
			}
		})
	}
}
