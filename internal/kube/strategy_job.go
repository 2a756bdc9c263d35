package kube

import (
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// jobStrategy models generateSelector and validationOptionsForJob, in pkg/registry/batch/job/strategy.go,
// and ValidateJobSpecUpdate, in pkg/apis/batch/validation.
func jobStrategy(t *Table) {
	job := t.at("batch/v1.Job").strategy(schema.Strategy{PrepareDesired: addJobSelector, PrepareForUpdate: prepareJob}).
		lifecycle(schema.Lifecycle{HasPods: true})
	job.within("metadata").flag(schema.Inherited, "labels")
	job.within("spec").flag(schema.ServerSet, "selector").
		within("template", "metadata", "labels").flag(schema.ServerSet, generatedJobLabels()...)

	job.immutable("spec.selector", "spec.template", "spec.completionMode", "spec.podFailurePolicy",
		"spec.backoffLimitPerIndex", "spec.successPolicy", "spec.managedBy").
		immutableWhen(isRunnable, schedulingDirectives()...).
		immutableWhen(isRunnable, "spec.template.metadata", "spec.template.spec.containers.resources", "spec.template.spec.initContainers.resources").
		immutable("spec.template.spec.affinity.podAffinity", "spec.template.spec.affinity.podAntiAffinity").
		immutableWhen(func(e schema.Edit) bool { return !isElastic(e) }, "spec.completions").
		immutableWhen(func(e schema.Edit) bool { return lacksGeneratedLabels(e.Old) }, "spec.manualSelector")
}

func prepareJob(u *schema.Update) {
	restoreJobLabels(u)
	followTemplateLabels(u)
	restoreCompletions(u)
	noteSuspendedEdits(u)
	if u.New.Get("spec", "manualSelector").Bool() {
		validateSelector(u)
	} else if lacksGeneratedLabels(u.Old) && !selects(u.Desired, value.Value{}) {
		u.Note(schema.Irreplaceable, "spec.selector", "the server takes this selector only with manualSelector")
	}
}

// lacksGeneratedLabels holds for a Job that was created with a manual selector. No update generates them.
func lacksGeneratedLabels(job value.Value) bool {
	return job.Get("spec", "manualSelector").Bool() && !isSet(job.Get("spec", "template", "metadata", "labels", "controller-uid"))
}

// schedulingDirectives lists the parts of a Job's template that say where its pods run.
func schedulingDirectives() []string {
	return []string{
		"spec.template.metadata.labels", "spec.template.metadata.annotations", "spec.template.spec.nodeSelector",
		"spec.template.spec.tolerations", "spec.template.spec.schedulingGates", "spec.template.spec.affinity",
	}
}

func isRunnable(e schema.Edit) bool { return !isHalted(e.Old) }

// isHalted holds for a suspended Job that has never started, or whose controller has stopped all its pods.
func isHalted(job value.Value) bool {
	status := job.Get("status")
	isStopped := slices.ContainsFunc(status.Get("conditions").Items(), func(c value.Value) bool {
		return c.Get("type").Text() == "Suspended" && c.Get("status").Text() == "True"
	})
	return job.Get("spec", "suspend").Bool() && status.Get("active").IsZero() && (isStopped || !isSet(status.Get("startTime")))
}

// noteSuspendedEdits notes what older releases lock in a halted Job too:
// the resources of its containers, its template's other metadata, and the scheduling directives of a Job that has started.
func noteSuspendedEdits(u *schema.Update) {
	const release = "1.36"
	if !isHalted(u.Old) {
		return
	}
	for _, list := range []string{"containers", "initContainers"} {
		from, to := u.Old.Get("spec", "template", "spec", list), u.New.Get("spec", "template", "spec", list)
		for i := range min(from.Len(), to.Len()) {
			if name := to.Index(i).Get("name").Text(); name == from.Index(i).Get("name").Text() {
				container := path.Place("spec.template.spec").Member(list).Match([]string{"name"}, []string{name})
				u.Note(schema.Unlocked, container.Member("resources"), release)
			}
		}
	}
	for _, name := range []string{"name", "generateName", "namespace", "finalizers", "ownerReferences"} {
		u.Note(schema.Unlocked, path.Place("spec.template.metadata").Member(name), release)
	}
	if isSet(u.Old.Get("status", "startTime")) {
		for _, directive := range schedulingDirectives() {
			u.Note(schema.Unlocked, path.Place(directive), release)
		}
	}
}

// isElastic holds for an indexed Job whose completions change in step with its parallelism.
func isElastic(e schema.Edit) bool {
	spec := e.New.Get("spec")
	parallelism := spec.Get("parallelism")
	if !isSet(parallelism) {
		parallelism = value.Of(1)
	}
	return spec.Get("completionMode").Text() == "Indexed" && sameNumber(e.To, parallelism)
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

// restoreJobLabels gives the template its generated labels back. Apply removes them with the writer's last one.
func restoreJobLabels(u *schema.Update) {
	var added bool
	if u.New, added = copyGeneratedLabels(u.Old, u.New, "spec", "template", "metadata", "labels"); added {
		u.Note(schema.Completed, "", "")
	}
	u.New = retainJobLabels(u.Old, u.New)
}

// restoreCompletions keeps the one completion that creating desired would give.
// An apply that stops stating it leaves parallelism behind, which prevents that default.
func restoreCompletions(u *schema.Update) {
	created, spec := fillCompletions(u.Desired.Get("spec").Members(nil)).Get("completions"), u.New.Get("spec")
	if !isSet(spec.Get("completions")) && isSet(spec.Get("parallelism")) && sameNumber(created, u.Old.Get("spec", "completions")) {
		u.New = u.New.With(created, "spec", "completions")
		u.Note(schema.Completed, "", "")
	}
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
	members, template := job.Get("metadata", "labels").Members(nil), job.Get("spec", "template", "metadata", "labels")
	isOwn := func(m value.Member) bool {
		return !slices.Contains(generatedJobLabels(), m.Name) || m.Value.Text() != template.Get(m.Name).Text()
	}
	if len(members) == 0 || slices.ContainsFunc(members, isOwn) {
		return job
	}
	return withCopiedLabels(from, job)
}
