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
	t.at("core/v1.ReplicationController").strategy(schema.Strategy{PrepareForUpdate: noteCopiedLabels}).
		within("metadata").flag(schema.Inherited, "labels")
	t.at("core/v1.ReplicationControllerSpec").validWhen("selector", selectsTemplate).flag(schema.Inherited, "selector")
}

// noteCopiedLabels notes the defaults that change with the template's labels. They equal those before and after, so no change names them.
func noteCopiedLabels(u *schema.Update) {
	from, to := u.Old.Get("spec", "template", "metadata", "labels"), u.New.Get("spec", "template", "metadata", "labels")
	for _, at := range [][2]string{{"metadata", "labels"}, {"spec", "selector"}} {
		next := u.New.Get(at[:]...)
		follows := len(next.Members(nil)) == 0 || sameStrings(next, to)
		if follows && sameStrings(u.Old.Get(at[:]...), from) && !sameStrings(from, to) {
			u.Note(schema.Advice, path.Place(at[0]).Member(at[1]), "changes too: the server copies it from the pod template's labels")
		}
	}
}

func selectsTemplate(spec value.Members) bool {
	labels := spec.Get("template").Get("metadata", "labels")
	return !slices.ContainsFunc(spec.Get("selector").Members(nil), func(m value.Member) bool {
		return !isSet(labels.Get(m.Name)) || labels.Get(m.Name).Text() != m.Value.Text()
	})
}
