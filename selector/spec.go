package selector

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/qualified"
)

// Spec is a label selector as API objects hold it: all of its requirements must be met, so an empty one matches
// everything. It has the JSON of metav1.LabelSelector and can be a field of a custom resource.
//
// +structType=atomic
type Spec struct {
	// MatchLabels lists labels that must be present with these values.
	// +optional
	MatchLabels map[string]string `json:"matchLabels,omitempty"`

	// MatchExpressions lists further requirements.
	// +optional
	// +listType=atomic
	MatchExpressions []Requirement `json:"matchExpressions,omitempty"`
}

// A Requirement constrains one label.
type Requirement struct {
	// Key is the label's key.
	Key string `json:"key"`

	// Operator is In, NotIn, Exists or DoesNotExist. NotIn also matches when the label is absent.
	// +kubebuilder:validation:Enum=In;NotIn;Exists;DoesNotExist
	Operator string `json:"operator"`

	// Values must be given for In and NotIn, and only for them.
	// +optional
	// +listType=atomic
	Values []string `json:"values,omitempty"`
}

func (s *Spec) compile() (Selector, error) {
	if s == nil {
		return Selector{}, nil
	}
	terms, err := equalities(s.MatchLabels, len(s.MatchExpressions))
	if err != nil {
		return Selector{}, fmt.Errorf("matchLabels: %w", err)
	}
	for i, r := range s.MatchExpressions {
		t, err := r.compile()
		if err != nil {
			return Selector{}, fmt.Errorf("matchExpressions[%d].%w", i, err)
		}
		terms = append(terms, t)
	}
	return Selector{terms: terms, set: true}, nil
}

var operators = map[string]operator{"In": opIn, "NotIn": opNotIn, "Exists": opExists, "DoesNotExist": opAbsent}

// compile returns errors that begin with the name of the field at fault.
func (r *Requirement) compile() (term, error) {
	if err := qualified.WordOf(r.Key).CheckKey(); err != nil {
		return term{}, fmt.Errorf("key: %s %w", quote(r.Key), err)
	}
	op, known := operators[r.Operator]
	switch takesValues := op == opIn || op == opNotIn; {
	case !known:
		return term{}, fmt.Errorf("operator: %s is not In, NotIn, Exists or DoesNotExist", quote(r.Operator))
	case takesValues && len(r.Values) == 0:
		return term{}, fmt.Errorf("values: %s needs at least one", r.Operator)
	case !takesValues && len(r.Values) > 0:
		return term{}, fmt.Errorf("values: %s takes none", r.Operator)
	}
	for i, value := range r.Values {
		if err := qualified.WordOf(value).CheckValue(); err != nil {
			return term{}, fmt.Errorf("values[%d]: %s %w", i, quote(value), err)
		}
	}
	return term{key: r.Key, op: op, values: sortedSet(slices.Clone(r.Values))}, nil
}

// equalities returns a term for each label, with room for more. They are sorted, so that an error does not depend on
// the order of the map.
func equalities(l Labels, more int) ([]term, error) {
	terms, values := make([]term, 0, len(l)+more), make([]string, len(l))
	for key, value := range l {
		values[0] = value
		terms, values = append(terms, term{key: key, op: opIn, values: values[:1:1]}), values[1:]
	}
	slices.SortFunc(terms, func(a, b term) int { return strings.Compare(a.key, b.key) })
	for _, t := range terms {
		if err := checkLabel(t.key, t.values[0]); err != nil {
			return nil, err
		}
	}
	return terms, nil
}
