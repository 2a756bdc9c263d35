package kube

import (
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
		defaultWhen("parallelism", `1`, has("completions"))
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
