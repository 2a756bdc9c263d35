package e2e

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/config"
	metrics "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/diff/children"
	"github.com/steady/steady/examples/operator/api/v1alpha1"
	"github.com/steady/steady/examples/operator/controller"
	"github.com/steady/steady/kubesync"
)

// This is a bare kubesync.Controller, and not the operator. It is tested here so that kubesync need not depend on kstatus.
func TestKstatusAndKubectlReadAController(t *testing.T) {
	c := newCluster(t, 0)
	c.addProxy("shop", func(*v1alpha1.ProxySpec) {})
	c.requireSeenAs(kstatus.InProgressStatus)

	held := make(chan struct{}, 1)
	manager, err := ctrl.NewManager(server.operator, ctrl.Options{
		Scheme: controller.Scheme(), Metrics: metrics.Options{BindAddress: "0"}, Controller: config.Controller{SkipNameValidation: new(true)},
	})
	require.NoError(t, err)
	require.NoError(t, kubesync.Controller[*v1alpha1.Proxy]{
		Options: kubesync.Options{Manager: controller.Name},
		Reconcile: func(ctx context.Context, proxy *v1alpha1.Proxy, pass *kubesync.Pass) error {
			d := legacyDeployment("web")
			d.Spec.Template.Spec.Containers[0].Image = proxy.Spec.Image
			child := children.With(d)
			switch proxy.Spec.ServiceAnnotations["mode"] {
			case "error":
				return errors.New("try again")
			case "terminal":
				return reconcile.TerminalError(errors.New("give up"))
			case "pause":
				child = children.Pause(child)
			case "hold":
				pass.Hold()
				select {
				case held <- struct{}{}:
				default:
				}
				return nil
			}
			_, err := pass.Sync(ctx, child)
			return err
		},
	}.SetupWithManager(manager))
	done := make(chan error)
	go func() { done <- manager.Start(t.Context()) }()
	t.Cleanup(func() { assert.NoError(t, <-done) })

	set := func(mode, image string) {
		change(c, "shop", func(p *v1alpha1.Proxy) {
			p.Spec.ServiceAnnotations, p.Spec.Image = map[string]string{"mode": mode}, image
		})
	}
	seenAs := func(reason string, want kstatus.Status) string {
		t.Helper()
		c.await("Ready to have the reason "+reason, func() bool {
			ready, err := condition.Get(get[v1alpha1.Proxy](c, "shop"), "Ready")
			return err == nil && ready.Reason == reason
		})
		return c.requireSeenAs(want)
	}
	seenAs("Progressing", kstatus.InProgressStatus)
	c.finish("web")
	seenAs("Reconciled", kstatus.CurrentStatus)

	set("", newImage)
	seenAs("Progressing", kstatus.InProgressStatus)
	c.fail("web", "timed out")
	assert.Contains(t, seenAs("Failed", kstatus.FailedStatus), "timed out")
	c.finish("web")
	seenAs("Reconciled", kstatus.CurrentStatus)

	set("error", newImage)
	assert.Contains(t, seenAs("ReconcileFailed", kstatus.InProgressStatus), "try again")
	set("terminal", newImage)
	assert.Contains(t, seenAs("ReconcileFailed", kstatus.FailedStatus), "give up")
	set("pause", oldImage)
	seenAs("Suspended", kstatus.InProgressStatus)
	set("touches no child", newImage)
	seenAs("Reconciled", kstatus.CurrentStatus)

	set("hold", oldImage)
	<-held
	c.requireSeenAs(kstatus.InProgressStatus)
	set("", newImage)
	seenAs("Reconciled", kstatus.CurrentStatus)

	require.NoError(t, c.client.Delete(t.Context(), change(c, "shop", func(p *v1alpha1.Proxy) { p.Finalizers = []string{"example.com/test"} })))
	seenAs("Terminating", kstatus.TerminatingStatus)
	change(c, "shop", func(p *v1alpha1.Proxy) { p.Finalizers = nil })
}
