package config

import (
	"fmt"

	"github.com/steady/steady/normalize/config/internal/manifest"
)

// Objects reads manifests as kubectl does: YAML or JSON, with any number of documents. A List or an array gives its
// items, and an empty document nothing. The data is UTF-8, or UTF-16 with a byte order mark, and may have 64 MiB.
//
// YAML means what it does to kubectl: an unquoted on is true, 0644 is 420, the last of a repeated key wins, and <<
// replaces the keys above it. Each object has an apiVersion and a kind, shares nothing with another, and fits an
// unstructured.Unstructured: whole numbers are int64 and others float64. An integer too large for that is an
// [encoding/json.Number], where kubectl would round it.
func Objects(data []byte) ([]map[string]any, error) {
	objects, err := manifest.Objects(data)
	if err != nil {
		return nil, fmt.Errorf("config: manifest: %w", err)
	}
	return objects, nil
}
