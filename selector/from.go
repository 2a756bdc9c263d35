package selector

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
)

// From converts a selector as an API object holds it. It accepts:
//
//   - a [Spec] or a metav1.LabelSelector, or a pointer to one. Nil matches nothing, and an empty one everything;
//   - [Labels], or another map of strings, as a Service reads them: equalities, where an empty map matches nothing;
//   - the JSON of either, as bytes or decoded into a map[string]any. An empty object is a label selector and so
//     matches everything; convert a Service's selector to Labels first if it may be empty.
//
// Unknown fields are errors, because a misspelled one would widen the selector.
func From(v any) (Selector, error) {
	s, err := from(v)
	if err != nil {
		return Selector{}, fmt.Errorf("selector: %w", err)
	}
	return s, nil
}

func from(v any) (Selector, error) {
	switch v := v.(type) {
	case nil:
		return Selector{}, nil
	case Selector:
		return v, nil
	case *Spec:
		return v.compile()
	case Spec:
		return v.compile()
	case Labels:
		return fromService(v)
	case []byte:
		return fromJSON(v)
	case json.RawMessage:
		return fromJSON(v)
	case string:
		return Selector{}, errors.New("a string is read by Parse, not From")
	}

	t := reflect.TypeOf(v)
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() == "LabelSelector" && t.PkgPath() == "k8s.io/apimachinery/pkg/apis/meta/v1" {
		return specOf(reflect.Indirect(reflect.ValueOf(v))).compile()
	}
	if t.Kind() != reflect.Map && !isLabelSelector(t) {
		return Selector{}, fmt.Errorf("%T is neither a label selector nor a map of labels", v)
	}
	data, err := json.Marshal(v)
	if err != nil {
		return Selector{}, err
	}
	if t.Kind() == reflect.Map && t.Elem().Kind() == reflect.String {
		return fromServiceJSON(data)
	}
	return fromJSON(data)
}

// specOf reads a metav1.LabelSelector, or nil, without a trip through JSON. The Spec shares its memory.
func specOf(v reflect.Value) *Spec {
	if !v.IsValid() {
		return nil
	}
	expressions := v.FieldByName("MatchExpressions")
	spec := &Spec{MatchExpressions: make([]Requirement, expressions.Len())}
	spec.MatchLabels, _ = v.FieldByName("MatchLabels").Interface().(Labels)
	for i := range spec.MatchExpressions {
		e, r := expressions.Index(i), &spec.MatchExpressions[i]
		r.Key, r.Operator = e.FieldByName("Key").String(), e.FieldByName("Operator").String()
		r.Values, _ = e.FieldByName("Values").Interface().([]string)
	}
	return spec
}

// isLabelSelector goes by the type, since any struct at all may marshal to {} and would then match everything.
func isLabelSelector(t reflect.Type) bool {
	if t.Kind() != reflect.Struct {
		return false
	}
	_, labels := t.FieldByName("MatchLabels")
	_, expressions := t.FieldByName("MatchExpressions")
	return labels || expressions
}

func fromJSON(data []byte) (Selector, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(data, &fields); err != nil {
		return Selector{}, fmt.Errorf("not a JSON object: %w", err)
	}
	if len(fields) > 0 && fields["matchLabels"] == nil && fields["matchExpressions"] == nil {
		return fromServiceJSON(data)
	}
	var spec *Spec
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&spec); err != nil {
		return Selector{}, err
	}
	return spec.compile()
}

func fromServiceJSON(data []byte) (Selector, error) {
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return Selector{}, err
	}
	labels := make(Labels, len(fields))
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		value, ok := fields[key].(string)
		if !ok {
			return Selector{}, fmt.Errorf("%s is not matchLabels, matchExpressions or a label with a string value", quote(key))
		}
		labels[key] = value
	}
	return fromService(labels)
}

func fromService(l Labels) (Selector, error) {
	if len(l) == 0 {
		return Selector{}, nil
	}
	terms, err := equalities(l, 0)
	if err != nil {
		return Selector{}, err
	}
	return Selector{terms: terms, set: true}, nil
}
