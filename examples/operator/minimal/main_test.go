package main

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
)

// With this variable set, the test binary is the program.
const asProgram = "RUN_SITE_OPERATOR"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
		return
	}
	ctrl.SetLogger(zap.New(zap.WriteTo(io.Discard)))
	m.Run()
}

func TestTheProgramRuns(t *testing.T) {
	const patience = 2 * time.Minute
	if cmp.Or(os.Getenv("KUBEBUILDER_ASSETS"), os.Getenv("CI")) == "" {
		t.Skip("needs an API server: in the repository's root, run export KUBEBUILDER_ASSETS=$(.ci/kube-assets)")
	}
	env := &envtest.Environment{
		UseExistingCluster: new(false), ControlPlaneStartTimeout: patience, ControlPlaneStopTimeout: patience,
		CRDInstallOptions: envtest.CRDInstallOptions{Paths: []string{"steady.example.com_sites.yaml"}, MaxTime: patience},
	}
	env.ControlPlane.GetAPIServer().Address = "127.0.0.1"
	_, err := env.Start()
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, env.Stop()) })
	home := t.TempDir()
	kubeconfig := filepath.Join(home, "kubeconfig")
	require.NoError(t, os.WriteFile(kubeconfig, env.KubeConfig, 0o600))

	var log strings.Builder
	program := exec.CommandContext(t.Context(), os.Args[0])
	program.Env, program.Stderr = []string{asProgram + "=1", "KUBECONFIG=" + kubeconfig}, &log
	require.NoError(t, program.Start())
	kubectl := func(args ...string) string {
		t.Helper()
		command := exec.Command(env.ControlPlane.KubectlPath, args...)
		command.Env = []string{"HOME=" + home, "KUBECONFIG=" + kubeconfig}
		out, err := command.CombinedOutput()
		require.NoError(t, err, "%s", out)
		return string(out)
	}
	wait := func(object, until string) {
		t.Helper()
		kubectl("wait", object, "--for="+until, "--timeout="+patience.String())
	}
	// There is no Deployment controller, so the test plays it.
	rollOut := func(generation int) {
		t.Helper()
		wait("site/web", fmt.Sprint("jsonpath={.status.observedGeneration}=", generation))
		wait("site/web", "condition=Reconciling")
		wait("deployment/web", fmt.Sprint("jsonpath={.metadata.generation}=", generation))
		kubectl("patch", "deployment/web", "--subresource=status", "--patch", fmt.Sprintf(
			`{"status": {"observedGeneration": %d, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1}}`, generation))
		wait("site/web", "condition=Ready")
	}

	kubectl("apply", "-f", "sample.yaml")
	rollOut(1)
	kubectl("get", "service/web")
	template := kubectl("get", "deployment/web", "-o", "jsonpath={.spec.template}")

	kubectl("patch", "site/web", "--type=merge", "--patch", `{"spec": {"greeting": "Good evening"}}`)
	rollOut(2)
	assert.Contains(t, kubectl("get", "configmap/web", "-o", "yaml"), "Good evening")
	assert.NotEqual(t, template, kubectl("get", "deployment/web", "-o", "jsonpath={.spec.template}"))
	assert.Contains(t, kubectl("events", "--for", "site/web"), "this restarts pods")

	require.NoError(t, program.Process.Signal(os.Interrupt))
	require.NoError(t, program.Wait(), &log)
	assert.Equal(t, 2, strings.Count(log.String(), "Synced the children"), &log)
	assert.NotContains(t, log.String(), "Reconciler error")
}
