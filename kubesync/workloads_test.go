package kubesync_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

const workloadsUser = "workload-controllers"

// startWorkloadControllers runs the real controllers of workloads, as a user who may write only where a test allows it.
var startWorkloadControllers = sync.OnceValue(func() error {
	user, err := server.env.AddUser(envtest.User{Name: workloadsUser}, nil)
	if err != nil {
		return err
	}
	config, err := user.KubeConfig()
	path := filepath.Join(server.dir, workloadsUser)
	all := []string{"*"}
	return errors.Join(err, os.WriteFile(path, config, 0o600),
		server.admin.Create(context.Background(), &rbacv1.ClusterRole{
			ObjectMeta: named(workloadsUser), Rules: []rbacv1.PolicyRule{{APIGroups: all, Resources: all, Verbs: []string{"get", "list", "watch"}}},
		}),
		server.admin.Create(context.Background(), &rbacv1.ClusterRoleBinding{
			ObjectMeta: named(workloadsUser), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: workloadsUser},
			Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: workloadsUser}},
		}),
		startControllers(path, "deployment,replicaset,job,cronjob"))
})

// runControllers has the real controllers look after the world's Deployments, Jobs and CronJobs.
func (w *world) runControllers() {
	w.tb.Helper()
	create(w, "person", &rbacv1.RoleBinding{
		ObjectMeta: named(workloadsUser), RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "cluster-admin"},
		Subjects: []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: workloadsUser}},
	})
	require.NoError(w.tb, startWorkloadControllers())
}

func (w *world) pods() []corev1.Pod {
	w.tb.Helper()
	var pods corev1.PodList
	require.NoError(w.tb, server.admin.List(w.tb.Context(), &pods, client.InNamespace(w.namespace)))
	return pods.Items
}

// playKubelet makes each pod ready, or lets it succeed if it is a Job's. One whose image is "broken" stays pending.
func (w *world) playKubelet() {
	w.tb.Helper()
	for _, p := range w.pods() {
		status := `{"phase": "Running", "conditions": [{"type": "Ready", "status": "True", "lastTransitionTime": "2026-01-01T00:00:00Z"}]}`
		if p.Spec.RestartPolicy == corev1.RestartPolicyNever {
			status = `{"phase": "Succeeded"}`
		}
		if p.Status.Phase == corev1.PodPending && !strings.Contains(p.Spec.Containers[0].Image, "broken") {
			err := server.admin.Status().Patch(w.tb.Context(), &p, client.RawPatch(types.MergePatchType, []byte(`{"status": `+status+`}`)))
			require.NoError(w.tb, client.IgnoreNotFound(err))
		}
	}
}

// until runs passes until one satisfies done. It returns that one's result, with the steps, requests and events of all.
func (w *world) until(done func(outcome) bool, desired ...any) (all outcome) {
	w.tb.Helper()
	eventually(w.tb, func() error {
		o := w.pass(desired...)
		all.Result, all.err, all.requests, all.events = o.Result, o.err, append(all.requests, o.requests...), append(all.events, o.events...)
		if all.steps = append(all.steps, o.Plan.Steps...); !done(o) {
			return fmt.Errorf("%v; health: %v; error: %w", o.Plan, o.Health, o.err)
		}
		return nil
	})
	return all
}

// converge runs passes and the kubelet until every child is Ready, and nothing is left to do.
func (w *world) converge(desired ...any) outcome {
	w.tb.Helper()
	return w.until(func(o outcome) bool {
		require.NoError(w.tb, o.err)
		w.playKubelet()
		return o.Health.State == health.Ready && !slices.ContainsFunc(o.Plan.Steps, func(s children.Step) bool { return s.Action != children.Keep })
	}, desired...)
}

// says holds for a pass whose plan has a text.
func says(text string) func(outcome) bool {
	return func(o outcome) bool { return strings.Contains(o.Plan.String(), text) }
}

// restarted names the workloads for which some passes have announced a restart.
func (o outcome) restarted() (names []string) {
	for _, s := range o.steps {
		if s.Report.Restarts() && s.Action != children.Wait && s.Action != children.Refuse {
			names = append(names, s.Name)
		}
	}
	return names
}

// revisions counts the pod templates that a Deployment's controller has seen.
func (w *world) revisions(name string) int {
	w.tb.Helper()
	var sets appsv1.ReplicaSetList
	require.NoError(w.tb, server.admin.List(w.tb.Context(), &sets, client.InNamespace(w.namespace), client.MatchingLabels{"app": name}))
	return len(sets.Items)
}

// ownerWithGeneration replaces the owner by one of a kind that has a generation.
func (w *world) ownerWithGeneration() {
	w.owner = create(w, "person", &networkingv1.NetworkPolicy{ObjectMeta: named("owner")})
}

func (w *world) delete(like client.Object, propagation metav1.DeletionPropagation) {
	w.tb.Helper()
	require.NoError(w.tb, server.admin.Delete(w.tb.Context(), stored(w, like), client.PropagationPolicy(propagation)))
}

func (w *world) awaitGone(like client.Object) {
	w.tb.Helper()
	eventually(w.tb, func() error {
		if _, err := find(w, like); err == nil {
			return fmt.Errorf("%s is still there", like.GetName())
		}
		return nil
	})
}

// mount has a pod template mount ConfigMaps.
func mount(template *corev1.PodTemplateSpec, names ...string) {
	for _, name := range names {
		source := &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: name}}
		template.Spec.Volumes = append(template.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{ConfigMap: source}})
	}
}

func deploymentWith(name, image string, configMaps ...string) *appsv1.Deployment {
	d := deployment(name, image)
	mount(&d.Spec.Template, configMaps...)
	return d
}

func statefulSetWith(image string, configMaps ...string) *appsv1.StatefulSet {
	db := database("", "1Gi")
	db.Spec.VolumeClaimTemplates, db.Spec.Template.Spec.Containers[0].Image = nil, image
	mount(&db.Spec.Template, configMaps...)
	return db
}
