package kube

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/selector"
)

// What the kinds with a pod template share.

// sharedWorkloads marks the way to where controllers, kubectl and injectors add to a workload.
func sharedWorkloads(t *Table) {
	for _, kind := range []string{"apps/v1.DaemonSet", "apps/v1.Deployment", "apps/v1.StatefulSet"} {
		t.at(kind).flag(schema.Shared, "metadata", "spec")
		t.at(kind+"Spec").flag(schema.Shared, "template")
	}
	t.at("core/v1.PodTemplateSpec").flag(schema.Shared, "metadata")
}

func rollsOut(when func(object value.Value) bool) schema.Lifecycle {
	return schema.Lifecycle{HasPods: true, PodTemplate: []string{"spec", "template"}, Rolls: when}
}

func rollsUnlessOnDelete(object value.Value) bool {
	return object.Get("spec", "updateStrategy", "type").Text() != "OnDelete"
}

// validateSelector models the check "`selector` does not match template `labels`", in pkg/apis/apps/validation.
func validateSelector(u *schema.Update) {
	isValid := func(workload value.Value) bool {
		isAsStored := func(names ...string) bool { return value.Same(workload.Get(names...), u.Old.Get(names...)) }
		return isAsStored("spec", "selector") && isAsStored("spec", "template", "metadata", "labels") || selects(workload, workload)
	}
	if !isValid(u.New) {
		u.Note(schema.Refused, "spec.selector", "the selector does not match the labels of the pod template")
	} else if !isSet(u.Desired.Get("spec", "selector")) || !isValid(u.Desired) {
		u.Note(schema.Irreplaceable, "spec.selector", "desired alone has no selector that matches its pod template")
	}
}

// selects reports whether one workload's selector, if it has one, is valid and matches another's pod template.
func selects(workload, other value.Value) bool {
	written, err := workload.Get("spec", "selector").Plain()
	if written == nil {
		return err == nil
	}
	labels := selector.Labels{}
	for _, m := range other.Get("spec", "template", "metadata", "labels").Members(nil) {
		labels[m.Name] = m.Value.Text()
	}
	s, err := selector.From(written)
	return err == nil && s.Matches(labels)
}
