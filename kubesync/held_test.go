package kubesync_test

import (
	"encoding/json"
	"errors"
	"reflect"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/kubesync"
)

func TestTheCountStaysForAnAutoscalerThatCannotBeRead(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.uncached()
	web := deployment("web", "web:1")
	web.Spec.Replicas = ptr.To(int32(8))
	w.settle(web)
	web.Spec.Replicas = nil
	hpa := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: named("web"), Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
		MaxReplicas: 10, ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "web"}}}
	w.failRequests("horizontalpodautoscalers", apierrors.NewForbidden(schema.GroupResource{Resource: "horizontalpodautoscalers"}, "web", errors.New("no")))
	o := w.pass(web, hpa)
	assert.EqualValues(t, 8, *stored(w, web).Spec.Replicas, "%v", o.Plan)
}

func TestAPausedWorkloadOutsideTheCacheKeepsItsFile(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.options.Prune = []client.Object{&corev1.ConfigMap{}, &appsv1.Deployment{}}
	w.cacheOnlyLabelled()
	require.NoError(t, w.passAsIs(service("s"), configMap("old"), deploymentWith("web", "web:1", "old")).err)
	w.restart()
	o := w.passAsIs(service("s"), configMap("new"), children.Pause(deploymentWith("web", "web:1", "new")))
	assert.True(t, w.exists(configMap("old")), "%v", o.Plan)
}

func TestWhatAPausedChildNamesStays(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.prunes(&rbacv1.Role{}, &rbacv1.RoleBinding{}, &corev1.Service{})
	role := func(n string) *rbacv1.Role { return &rbacv1.Role{ObjectMeta: named(n)} }
	binding := func(n string) *rbacv1.RoleBinding {
		return &rbacv1.RoleBinding{ObjectMeta: named("b"), RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: n}}
	}
	db := statefulSetWith("db:1")
	w.settle(role("old"), binding("old"), db, service("db"))
	o := w.pass(role("new"), children.Pause(binding("new")), children.Pause(db))
	assert.Empty(t, o.deletes(), "%v", o.Plan)
}

func TestARunningJobKeepsItsFile(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.options.Prune = []client.Object{&corev1.ConfigMap{}}
	w.replaces(job("a", "a"))
	j := func(cm string) any { x := job("migrate", "a"); mount(&x.Spec.Template, cm); return x }
	w.settle(configMap("old"), j("old"))
	w.setStatus(job("migrate", ""), `{"active": 1, "startTime": "2026-01-01T00:00:00Z"}`)
	o := w.pass(configMap("new"), j("new"))
	assert.True(t, w.exists(configMap("old")), "%v", o.Plan)
}

func TestACustomWorkloadKeepsItsFileUntilItIsReady(t *testing.T) {
	w := parallelWorld(t, mode{})
	crd := w.widgetDefinition("color")
	text, _ := crd.MarshalJSON()
	require.NoError(t, crd.UnmarshalJSON([]byte(strings.Replace(string(text), `"color":`, `"template":{"type":"object","x-kubernetes-preserve-unknown-fields":true},"color":`, 1))))
	create(w, "person", crd)
	w.awaitWidgets("color")
	w.prunes(&corev1.ConfigMap{})
	with := func(cm string) any {
		var tree map[string]any
		text, _ := json.Marshal(deploymentWith("web", "web:1", cm).Spec.Template)
		_ = json.Unmarshal(text, &tree)
		return w.widgetWith("template", tree)
	}
	w.settle(configMap("old"), with("old"))
	o := w.pass(configMap("new"), with("new"))
	assert.Empty(t, o.deletes(), "%v %v", o.Plan.Summary(), o.Health)
}

func TestASkippedChildPassesItsNeedsOn(t *testing.T) {
	w := parallelWorld(t, mode{})
	db, middle := deployment("db", "db:1"), w.widget()
	o := w.pass(db, children.After(children.Optional(middle), db), children.After(deployment("web", "web:1"), middle))
	assert.False(t, w.exists(deployment("web", "")), "%v", o.Plan)
}

func TestAWaitThatOwnsCannotSeeIsPolled(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.settle(children.Retain(claim("data", "standard", "1Gi")))
	o := w.pass(children.Retain(claim("data", "standard", "2Gi")))
	assert.Positive(t, o.RequeueAfter, "%v", o.Plan)
}

func TestRetainIsWrittenEvenIfTheBuildFails(t *testing.T) {
	w := parallelWorld(t, mode{})
	w.settle(secret("login", "1"))
	broken := kubesync.From(secret("login", ""), func(*corev1.Secret) (*corev1.Secret, error) { return nil, errors.New("not yet") })
	o := w.pass(children.Retain(broken))
	assert.Empty(t, stored(w, secret("login", "")).OwnerReferences, "%v", o.Plan)
}

func TestANamespaceThatIsNotDesiredKeepsWhatIsRetained(t *testing.T) {
	plain := parallelWorld(t, mode{})
	plain.options.Finalizer, plain.options.Prune = cleanup, []client.Object{&corev1.Namespace{}}
	plain.uncached()
	ns := &corev1.Namespace{ObjectMeta: named(plain.namespace + "-x")}
	plain.settle(ns)
	require.NoError(t, plain.pass(children.Retain(in(ns.Name, secret("kept", "1")))).err)
	o := plain.pass()
	assert.Empty(t, o.deletes(), "%v", o.Plan)
}

func TestACopyOfAChildStopsNoCleanup(t *testing.T) {
	plain := parallelWorld(t, mode{})
	w := newOutside(plain)
	w.settle(w.binding(), secret("local", "1"))
	backup := secret("backup", "1")
	backup.Labels = stored(plain, secret("local", "")).Labels
	create(plain, "person", backup)
	w.delete(w.owner, metav1.DeletePropagationBackground)
	w.finish()
	assert.False(t, w.has(w.binding()))
}

func TestCleanupNeedsNoMoreRightsThanAPass(t *testing.T) {
	plain := parallelWorld(t, mode{})
	plain.options.Finalizer = cleanup
	plain.prunes(&rbacv1.ClusterRoleBinding{}, &corev1.Secret{})
	w := outside{world: plain}
	w.failRequests("/api/v1/secrets", apierrors.NewForbidden(schema.GroupResource{Resource: "secrets"}, "", errors.New("at the cluster scope")))
	w.settle(w.binding(), secret("local", "1"))
	w.delete(w.owner, metav1.DeletePropagationBackground)
	w.owner = stored(plain, w.owner)
	var o outcome
	for range 3 {
		o = w.pass()
	}
	assert.Empty(t, w.owner.GetFinalizers(), "%v %v", o.Plan, o.err)
}

func TestAKindThatIsServedAgainIsPruned(t *testing.T) {
	w := parallelWorld(t, mode{})
	create(w, "person", w.widgetDefinition("color"))
	w.awaitWidgets("color")
	w.prunes(w.widget())
	w.pass()
	w.delete(w.widgetDefinition(), metav1.DeletePropagationBackground)
	w.awaitGone(w.widgetDefinition())
	w.until(says("does not serve"), w.widget())
	create(w, "person", w.widgetDefinition("color"))
	w.awaitWidgets("color")
	w.settle(w.widget())
	w.pass(w.widget())
	o := w.pass()
	assert.NotEmpty(t, o.deletes(), "%v %v", o.Plan, o.RequeueAfter)
}

func TestAQuantityOfTheCallersIsNotModified(t *testing.T) {
	w := parallelWorld(t, mode{})
	build := func() *appsv1.Deployment {
		d := deployment("web", "web:1")
		d.Spec.Template.Spec.Volumes = []corev1.Volume{{Name: "tmp", VolumeSource: corev1.VolumeSource{
			EmptyDir: &corev1.EmptyDirVolumeSource{SizeLimit: resource.NewQuantity(1<<20, resource.BinarySI)}}}}
		return d
	}
	d := build()
	w.settle(d)
	assert.True(t, reflect.DeepEqual(d, build()))
}
