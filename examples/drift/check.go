package main

import (
	"fmt"
	"reflect"
	"strings"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
)

// opener returns the bytes of the file with a name.
type opener func(name string) ([]byte, error)

// check returns a verdict on each desired object, and whether any needs a write.
func (req request) check(open opener) (text string, drifted bool, err error) {
	rules, err := loadCRDs(open, req.crds)
	if err != nil {
		return "", false, err
	}
	desired, err := load(open, req.desired)
	if err != nil {
		return "", false, err
	}
	if len(desired) == 0 {
		return "", false, fmt.Errorf("%s: the file holds no objects", fileName(req.desired))
	}
	live, err := load(open, req.live)
	if err != nil {
		return "", false, err
	}
	byName := map[identity][]manifest{}
	for _, m := range live {
		byName[m.identity] = append(byName[m.identity], m)
	}

	var out strings.Builder
	for _, want := range desired {
		have, err := partner(want, byName[want.identity])
		if err != nil {
			return "", false, err
		}
		if have == nil {
			fmt.Fprintf(&out, "%v: missing from %s\n", want, fileName(req.live))
			drifted = true
			continue
		}
		report, err := diff.Drift(want.object, have.object, req.writer, rules)
		if err != nil {
			return "", false, fmt.Errorf("%s: %v, against %s: %w", want.origin, want, have.origin, err)
		}
		out.WriteString(verdict(*have, report))
		drifted = drifted || !report.Empty()
	}
	return out.String(), drifted, nil
}

// partner finds want among the live objects of its group, kind and name. It returns nil if there is none.
func partner(want manifest, candidates []manifest) (*manifest, error) {
	var found *manifest
	for _, have := range candidates {
		switch {
		// A manifest may leave its namespace to kubectl, or give one to a kind that has none.
		case want.namespace != have.namespace && want.namespace != "" && have.namespace != "":
		case found == nil:
			found = &have
		case found.namespace != have.namespace:
			return nil, fmt.Errorf("%s: %v could be %v (%s) or %v (%s); give each its namespace",
				want.origin, want, found, found.origin, have, have.origin)
		case !reflect.DeepEqual(found.object, have.object):
			return nil, fmt.Errorf("%s: %v differs from its other copy (%s)", have.origin, have, found.origin)
		}
	}
	return found, nil
}

func verdict(live manifest, report diff.Report) string {
	summary, details := "drift", report.String()
	switch {
	case report.Empty():
		summary = "no drift"
		_, details, _ = strings.Cut(details, "\n") // only the notes
	case report.Immutable():
		summary = "drift that cannot be written in place"
	}
	if !report.Empty() && !live.hasManagedFields {
		details += "\nnote: without managedFields, other writers' fields count as drift; use kubectl get --show-managed-fields"
	}
	if details != "" {
		summary += strings.ReplaceAll("\n"+details, "\n", "\n  ")
	}
	return fmt.Sprintf("%v: %s\n", live, summary)
}

// loadCRDs passes over other kinds, since definitions often ship in a bundle with their operator.
func loadCRDs(open opener, files []string) (normalize.Rule, error) {
	var rules []normalize.Rule
	for _, file := range files {
		manifests, err := load(open, file)
		if err != nil {
			return normalize.Rule{}, err
		}
		before := len(rules)
		for _, m := range manifests {
			if m.kind != "CustomResourceDefinition" {
				continue
			}
			rule, err := normalize.Compile(normalize.CRD(m.object))
			if err != nil {
				return normalize.Rule{}, fmt.Errorf("%s: %w", m.origin, err)
			}
			rules = append(rules, rule)
		}
		if len(rules) == before {
			return normalize.Rule{}, fmt.Errorf("%s: the file holds no CustomResourceDefinition", fileName(file))
		}
	}
	return normalize.Compile(rules...)
}
