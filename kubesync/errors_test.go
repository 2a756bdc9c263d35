package kubesync_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
	"github.com/steady/steady/normalize"
)

var ownersFinalizers = rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"serviceaccounts/finalizers"}, Verbs: []string{"update"}}

var readOwner = rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"serviceaccounts"}, Verbs: []string{"get"}}

// childVerbs is what the manual asks for on the kind of a child.
var childVerbs = []string{"get", "list", "watch", "create", "patch", "update", "delete"}

// actWith makes the Syncer a user who has only these rules.
func (w *world) actWith(rules ...rbacv1.PolicyRule) {
	w.tb.Helper()
	role := create(w, "person", &rbacv1.Role{ObjectMeta: metav1.ObjectMeta{GenerateName: "role-"}, Rules: rules})
	create(w, "person", &rbacv1.RoleBinding{
		ObjectMeta: named(role.Name), RoleRef: rbacv1.RoleRef{Kind: "Role", Name: role.Name},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: role.Name}},
	})
	eventually(w.tb, func() error {
		review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
			User: role.Name, ResourceAttributes: &authorizationv1.ResourceAttributes{
				Namespace: w.namespace, Group: rules[0].APIGroups[0], Resource: rules[0].Resources[0], Verb: rules[0].Verbs[0],
			},
		}}
		if err := server.admin.Create(w.tb.Context(), review); !review.Status.Allowed {
			return errors.Join(errors.New("the role does not hold yet"), err)
		}
		return nil
	})
	w.connect(rest.ImpersonationConfig{UserName: role.Name})
}

func TestTheManualsRoleIsEnough(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		w.options.Prune, w.options.Replace = []client.Object{&batchv1.Job{}}, []client.Object{&batchv1.Job{}}
		jobs := rbacv1.PolicyRule{APIGroups: []string{"batch"}, Resources: []string{"jobs"}, Verbs: childVerbs}
		w.actWith(jobs)
		assert.ErrorContains(t, w.pass(job("migrate", "app:1")).err, "RBAC does not allow an update of the owner's finalizers")

		w.actWith(jobs, ownersFinalizers)
		w.settle(job("migrate", "app:1"))
		for _, desired := range [][]any{{job("migrate", "app:2")}, nil} {
			o := w.pass(desired...)
			require.NoError(t, o.err)
			assert.Equal(t, []string{"Wait migrate"}, o.actions())
			assert.Contains(t, o.Plan.String(), `cannot get resource "serviceaccounts"`, "the right that is missing")
			assert.Positive(t, o.RequeueAfter)
		}

		w.actWith(jobs, ownersFinalizers, readOwner)
		w.settle(job("migrate", "app:2"))
		w.settle()

		o := w.pass(configMap("settings"))
		assert.ErrorContains(t, o.err, "ConfigMap "+w.namespace+"/settings: creating it: the server says Forbidden (RBAC does not allow it)")
		assert.True(t, apierrors.IsForbidden(o.err))
	})
}

func TestABadChildIsNamedAndTheOthersAreWritten(t *testing.T) {
	t.Parallel()
	w := newWorld(t, mode{})
	w.prunes(&corev1.Service{}, &rbacv1.ClusterRole{}, widget("", nil))
	w.settle(service("old"))
	elsewhere, controlled, nameless := configMap("elsewhere"), configMap("controlled"), configMap("")
	elsewhere.Namespace, nameless.GenerateName = "other", "random-"
	controlled.OwnerReferences = []metav1.OwnerReference{{Kind: "Shop", Name: "rival", UID: "2", Controller: ptr.To(true)}}
	unwritable := widget("unwritable", nil)
	unwritable.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("ConfigMap"))
	unwritable.Object["data"] = map[string]any{"a": make(chan int)}

	for cause, bad := range map[string][]any{
		`ConfigMap other/elsewhere: it cannot have an owner in another namespace`:  {elsewhere},
		`ClusterRole reader: it is cluster-scoped, so it cannot have an owner in`:  {&rbacv1.ClusterRole{ObjectMeta: named("reader")}},
		`/controlled: it is desired with another controller, Shop "rival"`:         {controlled},
		`/owner: it cannot be its own owner`:                                       {w.owner},
		`/gear: reading it: the server does not serve this kind`:                   {widget("gear", nil)},
		`/twice: it is desired twice`:                                              {configMap("twice"), corev1ac.ConfigMap("twice", w.namespace)},
		`ConfigMap desired[0]: it has no name`:                                     {nameless},
		`object desired[0]: it is nil`:                                             {(*corev1.ConfigMap)(nil)},
		`object desired[0]: it has no apiVersion and kind`:                         {map[string]any{}},
		`object desired[0]: a v1.ConfigMap is not a pointer to an object`:          {corev1.ConfigMap{}},
		`object desired[0]: a []interface {} is not a pointer to an object`:        {[]any{configMap("forgot-the-dots")}},
		`object desired[0]: a *v1.ContainerApplyConfiguration is not a pointer to`: {corev1ac.Container()},
		`/ruled: normalize: rule Ignore`:                                           {children.With(configMap("ruled"), normalize.Ignore("data["))},
		`/unwritable: normalize: at data.a`:                                        {unwritable},
	} {
		o := w.pass(append(slices.Clone(bad), configMap("good", "cause", cause))...)
		assert.ErrorContains(t, o.err, cause)
		assert.Equal(t, []string{"WRITE configmaps/good"}, o.writes(), cause)
		assert.Equal(t, append(slices.Repeat([]health.State{health.Failed}, len(bad)), health.Ready), states(o), cause)
	}
}

func TestWhatDoesNotFitTheSchemaIsNamed(t *testing.T) {
	inEachMode(t, func(w *world) {
		t := w.tb
		numeric := map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": "c"}, "data": map[string]any{"a": 1, "b": 2}}
		o := w.pass(numeric, deployment("web", "web:1", "A", "A"))
		assert.ErrorContains(t, o.err, "(a value is of the wrong type)")
		if !w.update {
			assert.ErrorContains(t, o.err, "at data.a, data.b (")
			assert.ErrorContains(t, o.err, "at spec.template.spec.containers[*].env (a list has two items with one key")
		}
	})
}

func TestASyncerThatNewDidNotMakeIsAnError(t *testing.T) {
	for _, syncer := range []*kubesync.Syncer{nil, {}} {
		result, err := syncer.Sync(t.Context(), shop)
		assert.ErrorContains(t, err, "not made by New")
		assert.Equal(t, health.Failed, result.Health.State)
		assert.NotNil(t, syncer.Handler())
		syncer.Forget(client.ObjectKey{})
	}
}

func TestABadOwnerIsAnError(t *testing.T) {
	syncer, err := kubesync.New(fake.NewClientBuilder().Build(), kubesync.Options{Manager: "shop"})
	require.NoError(t, err)
	for cause, owner := range map[string]client.Object{
		"the owner: it is nil":                     nil,
		"the owner: ConfigMap shop has no UID":     configMap("shop"),
		"the owner: it has no apiVersion and kind": &unstructured.Unstructured{},
	} {
		result, err := syncer.Sync(t.Context(), owner, service("web"))
		assert.ErrorContains(t, err, cause)
		assert.Len(t, result.Children, 1)
		assert.Equal(t, health.Failed, result.Health.State)
	}
}

func TestBadOptionsAreAnError(t *testing.T) {
	c := fake.NewClientBuilder().WithScheme(runtime.NewScheme()).Build()
	for cause, o := range map[string]kubesync.Options{
		"Options.Manager is empty":                  {},
		"Options.Probes":                            {Manager: "shop", Probes: []health.Probe{{}}},
		"Options.Finalizer":                         {Manager: "shop", Finalizer: "cleanup"},
		"Options.Prune[0]: it is nil":               {Manager: "shop", Prune: []client.Object{nil}},
		"Options.Replace[0]: no kind is registered": {Manager: "shop", Replace: []client.Object{&batchv1.Job{}}},
	} {
		_, err := kubesync.New(c, o)
		assert.ErrorContains(t, err, cause)
	}
	_, err := kubesync.New(nil, kubesync.Options{Manager: "shop"})
	assert.ErrorContains(t, err, "the client is nil")
}
