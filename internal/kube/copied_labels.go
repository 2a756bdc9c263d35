package kube

import (
	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// followTemplateLabels models the default by which a Job or ReplicationController with no labels gets its template's.
func followTemplateLabels(u *schema.Update) {
	keepLabelsCopied(u)
	noteCopiedLabels(u, "metadata", "labels")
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
