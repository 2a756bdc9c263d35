// Package crd reads what a CustomResourceDefinition says about its objects.
//
//	frozen.go   the schema that hashes are made with. It changes only if it gives two meanings one hash
//	later.go    what makes more values equal, and the rules on writes. Equal and Drift know it, and Hash does not
//	storage.go  what is left of one version's schema when objects are stored as another
package crd

import (
	"fmt"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Read reads an apiextensions.k8s.io/v1 definition, and keeps no reference to it.
func Read(definition value.Value) (*schema.CRD, error) {
	if kind := definition.Kind(); kind != value.Object {
		if err := definition.Err(); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the definition is %v; pass a typed, unstructured or decoded CustomResourceDefinition", kind)
	}
	plain, err := definition.Plain()
	if err != nil {
		return nil, err
	}
	var failure error
	root := cursor{Value: value.Of(plain), failure: &failure}
	for _, want := range [][2]string{{"kind", "CustomResourceDefinition"}, {"apiVersion", "apiextensions.k8s.io/v1"}} {
		if got := root.get(want[0], value.String); got.Text() != "" && got.Text() != want[1] {
			got.fail("is %q, not %s", got.Text(), want[1])
		}
	}
	spec := root.need("spec", value.Object)
	first := readSpec(spec, readFirst)
	if failure != nil {
		return nil, failure
	}
	crd := readSpec(spec, readCurrent)
	crd.First = first
	for version, t := range first.Versions {
		keepDistinctions(t, crd.Versions[version])
	}
	return crd, failure
}

// readSpec reads the schema of each version with read.
func readSpec(spec cursor, read func(root, spec cursor, r *schema.Resource) *schema.Type) *schema.CRD {
	crd := &schema.CRD{
		Group:    spec.need("group", value.String).Text(),
		Kind:     spec.need("names", value.Object).need("kind", value.String).Text(),
		Versions: map[string]*schema.Type{},
	}
	cluster := spec.choice("scope", "Namespaced", "Cluster") == "Cluster"
	versions := spec.need("versions", value.List).items(value.Object)
	apiVersions := make([]string, len(versions))
	for i, version := range versions {
		name := version.need("name", value.String).Text()
		apiVersions[i] = crd.Group + "/" + name
		if crd.Storage == "" || version.get("storage", value.Bool).Bool() {
			crd.Storage = name
		}
		root := version.need("schema", value.Object).need("openAPIV3Schema", value.Object)
		crd.Versions[name] = read(root, spec, &schema.Resource{
			APIVersion:   apiVersions[i],
			Kind:         crd.Kind,
			Cluster:      cluster,
			Custom:       true,
			Versions:     apiVersions,
			WritesStatus: version.get("subresources", value.Object).Get("status").Kind() == value.Null,
		})
	}
	return crd
}

func isPruned(spec cursor) bool { return !spec.get("preserveUnknownFields", value.Bool).Bool() }

func readFirst(root, spec cursor, r *schema.Resource) *schema.Type {
	t := readObject(root, isPruned(spec))
	addTypeAndMetadata(t)
	t.Resource = r
	return t
}

func readCurrent(root, spec cursor, r *schema.Resource) *schema.Type {
	if stored, known := storageSchema(spec); known && !value.Same(root.Value, stored) {
		// Both schemas have been checked. What is left of them may be odd, as a list whose key is pruned is.
		root.Value, root.failure = objectThroughStorage(root.Value, stored), new(error)
	}
	t := readFirst(root, spec, r)
	amendObject(t, root, isPruned(spec))
	r.Transitions = readTransitions(root)
	return t
}

// storageSchema returns the schema that objects are stored by, unless a webhook decides what becomes of them.
func storageSchema(spec cursor) (stored value.Value, known bool) {
	for _, version := range spec.Get("versions").Items() {
		if version.Get("storage").Bool() {
			return version.Get("schema", "openAPIV3Schema"), spec.Get("conversion", "strategy").Text() != "Webhook" && isPruned(spec)
		}
	}
	return value.Value{}, false
}
