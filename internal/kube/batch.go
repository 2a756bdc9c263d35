package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

func batch(t *Table) {
	t.at("batch/v1.CronJobSpec").defaults(`{"concurrencyPolicy": "Allow", "suspend": false,
		"successfulJobsHistoryLimit": 3, "failedJobsHistoryLimit": 1}`)
	t.at("batch/v1.PodFailurePolicy").ordered("rules")
	t.at("batch/v1.SuccessPolicy").ordered("rules")
	t.at("batch/v1.PodFailurePolicyRule").unordered("onPodConditions")
	t.at("batch/v1.PodFailurePolicyOnPodConditionsPattern").defaults(`{"status": "True"}`)

	// The job template of a CronJob gets none of this.
	job := t.at("batch/v1.Job").rewrite(dropGenerated).rewrite(dropTemplateLabels)
	job.within("spec").
		defaults(`{"backoffLimit": 6, "completionMode": "NonIndexed", "suspend": false,
			"manualSelector": false, "podReplacementPolicy": "TerminatingOrFailed"}`).
		defaultWhen("backoffLimit", `2147483647`, has("backoffLimitPerIndex")).
		defaultWhen("podReplacementPolicy", `"Failed"`, has("podFailurePolicy")).
		rewrite(fillCompletions).
		defaultWhen("parallelism", `1`, has("completions")).
		flag(schema.ServerSet, "selector").
		within("template", "metadata", "labels").flag(schema.ServerSet, generatedJobLabels()...)
	job.t.Resource.Complete, job.t.Resource.Reinstate, job.t.Resource.Retain = addJobSelector, reinstateJobLabels, retainJobLabels

	started := func(e schema.Edit) bool {
		return !e.Old.Get("spec", "suspend").Bool() || isSet(e.Old.Get("status", "startTime"))
	}
	job.immutable("spec.selector", "spec.template", "spec.completionMode", "spec.podFailurePolicy",
		"spec.backoffLimitPerIndex", "spec.successPolicy", "spec.managedBy").
		immutableWhen(started, "spec.template.metadata.labels", "spec.template.metadata.annotations",
			"spec.template.spec.nodeSelector", "spec.template.spec.tolerations",
			"spec.template.spec.schedulingGates", "spec.template.spec.affinity").
		immutable("spec.template.spec.affinity.podAffinity", "spec.template.spec.affinity.podAntiAffinity").
		immutableWhen(func(e schema.Edit) bool {
			spec := e.New.Get("spec")
			parallelism := spec.Get("parallelism")
			if !isSet(parallelism) {
				parallelism = value.Of(1)
			}
			return spec.Get("completionMode").Text() != "Indexed" || !sameNumber(e.To, parallelism)
		}, "spec.completions")
}

// fillCompletions states the one default that cannot be left out: with only
// parallelism set, absent completions mean a work queue, not 1.
func fillCompletions(m value.Members) value.Members {
	if !has("completions")(m) && !has("parallelism")(m) {
		return m.Set("completions", value.Of(1))
	}
	return m
}

func generatedJobLabels() []string {
	return []string{"controller-uid", "job-name", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-name"}
}

// dropGenerated removes the selector and labels that the server makes from a Job's name and uid.
func dropGenerated(m value.Members) value.Members {
	spec, metadata := m.Get("spec"), m.Get("metadata")
	if spec.Get("manualSelector").Bool() {
		return m
	}
	for _, label := range generatedJobLabels() {
		spec = without(without(spec, "template", "metadata", "labels", label), "selector", "matchLabels", label)
		// A Job's own label of that name is the server's only if it was copied from the template.
		if own := metadata.Get("labels", label); own.Text() == m.Get("spec").Get("template", "metadata", "labels", label).Text() {
			metadata = without(metadata, "labels", label)
		}
	}
	if selector := spec.Get("selector"); len(selector.Get("matchLabels").Members(nil)) == 0 && selector.Get("matchExpressions").IsZero() {
		spec = without(spec, "selector")
	}
	return m.Set("spec", spec).Set("metadata", metadata)
}

// addJobSelector gives a selector that is not manual the label that the server added to it.
func addJobSelector(desired, live value.Value) (completed value.Value, added bool) {
	// A writer that stops naming the selector would remove all of it.
	named := func(entry value.Value) bool { return isSet(entry.Get("fieldsV1", "f:spec", "f:selector")) }
	if !isSet(desired.Get("spec", "selector")) && !slices.ContainsFunc(live.Get("metadata", "managedFields").Items(), named) {
		return desired, false
	}
	return copyGeneratedLabels(live, desired, "spec", "selector", "matchLabels")
}

// reinstateJobLabels gives the template its generated labels back. Apply removes them with the writer's last one.
func reinstateJobLabels(from, job value.Value) (reinstated value.Value, added bool) {
	return copyGeneratedLabels(from, job, "spec", "template", "metadata", "labels")
}

func copyGeneratedLabels(from, job value.Value, labels ...string) (result value.Value, added bool) {
	if from.Get("spec", "manualSelector").Bool() || job.Get("spec", "manualSelector").Bool() {
		return job, false
	}
	for _, label := range generatedJobLabels() {
		if path := append(slices.Clip(labels), label); isSet(from.Get(path...)) && !isSet(job.Get(path...)) {
			job, added = job.With(from.Get(path...), path...), true
		}
	}
	return job, added
}

// retainJobLabels gives its copies of the template's labels back to a Job that is left with only generated ones.
// Those came with that default, and would now prevent it.
func retainJobLabels(from, job value.Value) value.Value {
	labels, template := job.Get("metadata", "labels"), job.Get("spec", "template", "metadata", "labels")
	members := labels.Members(nil)
	isOwn := func(m value.Member) bool {
		return !slices.Contains(generatedJobLabels(), m.Name) || m.Value.Text() != template.Get(m.Name).Text()
	}
	if len(members) == 0 || slices.ContainsFunc(members, isOwn) {
		return job
	}
	for _, m := range from.Get("metadata", "labels").Members(nil) {
		if original := template.Get(m.Name); isSet(original) && original.Text() == m.Value.Text() {
			members = members.Set(m.Name, m.Value)
		}
	}
	return job.With(labels.WithMembers(members), "metadata", "labels")
}
