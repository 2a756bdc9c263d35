package kube

import (
	"slices"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// replicationControllerStrategy models SetDefaults_ReplicationController, in pkg/apis/core/v1,
// and ValidatePodTemplateSpecForRC, in pkg/apis/core/validation.
func replicationControllerStrategy(t *Table) {
	t.at("core/v1.ReplicationController").strategy(schema.Strategy{PrepareForUpdate: prepareReplicationController}).
		within("metadata").flag(schema.Inherited, "labels")
	t.at("core/v1.ReplicationControllerSpec").validWhen("selector", selectsTemplate).flag(schema.Inherited, "selector")
}

func prepareReplicationController(u *schema.Update) {
	keepLabelsCopied(u)
	noteCopiedLabels(u, "metadata", "labels")
	noteCopiedLabels(u, "spec", "selector")
}

// keepLabelsCopied completes a copy of the template's labels of which a rule keeps a part.
// The server counts the copy as an updater's, and makes it again only if none is left.
func keepLabelsCopied(u *schema.Update) {
	old, labels := u.Old.Get("metadata", "labels"), u.New.Get("metadata", "labels")
	wasCopy := sameStrings(old, u.Old.Get("spec", "template", "metadata", "labels"))
	if wasCopy && !u.Apply && len(labels.Members(nil)) > 0 && len(u.Desired.Get("metadata", "labels").Members(nil)) == 0 {
		u.New = withCopiedLabels(u.Old, u.New)
	}
}

// withCopiedLabels gives an object those labels of its old self that its template still has.
func withCopiedLabels(old, object value.Value) value.Value {
	labels, template := object.Get("metadata", "labels"), object.Get("spec", "template", "metadata", "labels")
	members := labels.Members(nil)
	for _, m := range old.Get("metadata", "labels").Members(nil) {
		if original := template.Get(m.Name); isSet(original) && original.Text() == m.Value.Text() {
			members = members.Set(m.Name, m.Value)
		}
	}
	return object.With(labels.WithMembers(members), "metadata", "labels")
}

// noteCopiedLabels notes a default that changes with the template's labels. It equals those before and after, so no change names it.
func noteCopiedLabels(u *schema.Update, parent, name string) {
	from, to := u.Old.Get("spec", "template", "metadata", "labels"), u.New.Get("spec", "template", "metadata", "labels")
	next := u.New.Get(parent, name)
	follows := len(next.Members(nil)) == 0 || sameStrings(next, to)
	if follows && sameStrings(u.Old.Get(parent, name), from) && !sameStrings(from, to) {
		u.Note(schema.Advice, path.Place(parent).Member(name), "changes too: the server copies it from the pod template's labels")
	}
}

func selectsTemplate(spec value.Members) bool {
	labels := spec.Get("template").Get("metadata", "labels")
	return !slices.ContainsFunc(spec.Get("selector").Members(nil), func(m value.Member) bool {
		return !isSet(labels.Get(m.Name)) || labels.Get(m.Name).Text() != m.Value.Text()
	})
}
