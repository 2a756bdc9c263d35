package generate

import (
	_ "embed" // for values.yaml
	"slices"

	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"
)

//go:embed values.yaml
var valuesYAML []byte

// hints is values.yaml, which explains its parts.
var hints = mustDecode[struct {
	Never   []string            `json:"never"`
	Gated   map[string][]string `json:"gated"`
	Nonzero []string            `json:"nonzero"`
	Always  []string            `json:"always"`
	Often   []string            `json:"often"`
	Rare    []string            `json:"rare"`
	Unions  map[string][]string `json:"unions"`
	Leaves  map[string][]any    `json:"leaves"`
	Keys    map[string][]string `json:"keys"`
	Values  map[string][]any    `json:"values"`
}](valuesYAML)

// mustDecode reads YAML that is part of this package. Whole numbers become int64.
func mustDecode[T any](text []byte) (decoded T) {
	data, err := yaml.YAMLToJSONStrict(text)
	if err == nil {
		err = json.Unmarshal(data, &decoded)
	}
	if err != nil {
		panic(err)
	}
	return decoded
}

// fieldName is matched by Type.name, and failing that by name alone.
type fieldName struct{ owner, name string }

func (f fieldName) String() string { return f.owner + "." + f.name }

func (f fieldName) in(list []string) bool {
	return slices.Contains(list, f.String()) || slices.Contains(list, f.name)
}

func lookUp[T any](table map[string][]T, f fieldName) []T {
	return firstOf(table[f.String()], table[f.name])
}

func (f fieldName) odds() float64 {
	switch {
	case f.in(hints.Often):
		return 10
	case f.in(hints.Rare):
		return 0.2
	}
	return 1
}
