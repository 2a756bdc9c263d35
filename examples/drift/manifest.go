package main

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/steady/steady/normalize/config"
)

// manifest is an object, and where it was read.
type manifest struct {
	identity
	namespace        string
	hasManagedFields bool
	object           map[string]any
	origin           string // as in "app.yaml: object 2"
}

// identity names an object, but for its namespace, which a manifest may omit.
type identity struct{ group, kind, name string }

func (m manifest) String() string {
	quoted := strconv.Quote(m.kind + " " + strings.TrimPrefix(m.namespace+"/"+m.name, "/"))
	return quoted[1 : len(quoted)-1]
}

func fileName(name string) string {
	if name == "-" {
		return "standard input"
	}
	return name
}

// load returns the objects in a file.
func load(open opener, file string) ([]manifest, error) {
	data, err := open(file)
	if err != nil {
		return nil, err
	}
	objects, err := config.Objects(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", fileName(file), err)
	}
	manifests := make([]manifest, len(objects))
	for i, object := range objects {
		m := newManifest(object)
		m.origin = fmt.Sprintf("%s: object %d", fileName(file), i+1)
		if m.name == "" {
			return nil, fmt.Errorf("%s has no metadata.name", m.origin)
		}
		manifests[i] = m
	}
	return manifests, nil
}

func newManifest(object map[string]any) manifest {
	metadata, _ := object["metadata"].(map[string]any)
	m := manifest{object: object, hasManagedFields: metadata["managedFields"] != nil}
	m.kind, _ = object["kind"].(string)
	m.name, _ = metadata["name"].(string)
	m.namespace, _ = metadata["namespace"].(string)
	apiVersion, _ := object["apiVersion"].(string)
	if group, _, ok := strings.Cut(apiVersion, "/"); ok {
		m.group = group
	}
	return m
}
