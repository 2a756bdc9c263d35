package controllertest

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	crlog "sigs.k8s.io/controller-runtime/pkg/log"
)

// patience bounds each wait. Only a failing test uses it up.
const patience = 3 * time.Minute

// server is shared by all tests. It has the garbage collector and no other controller, so the tests write the status of workloads.
var server struct {
	once      sync.Once
	err       error
	env       *envtest.Environment // nil unless it is running
	collector *exec.Cmd
	dir       string
	admin     client.Client
}

func TestMain(m *testing.M) {
	crlog.SetLogger(logr.Discard())
	m.Run()
	if server.collector != nil {
		_ = server.collector.Process.Kill()
		_ = server.collector.Wait() // it reports the signal
	}
	if server.env != nil {
		if err := errors.Join(server.env.Stop(), os.RemoveAll(server.dir)); err != nil {
			log.Fatalf("stopping the API server: %v", err)
		}
	}
}

func needServer(t *testing.T) {
	t.Helper()
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		const message = "needs an API server: in the repository's root, run export KUBEBUILDER_ASSETS=$(.ci/kube-assets)"
		if os.Getenv("CI") != "" {
			t.Fatal(message)
		}
		t.Skip(message)
	}
	server.once.Do(func() { server.err = startServer() })
	require.NoError(t, server.err)
}

func startServer() error {
	env := &envtest.Environment{
		UseExistingCluster: ptr.To(false), ControlPlaneStartTimeout: patience, ControlPlaneStopTimeout: patience,
		CRDInstallOptions: envtest.CRDInstallOptions{Paths: []string{"testdata/app.yaml"}, ErrorIfPathMissing: true, MaxTime: patience},
	}
	env.ControlPlane.GetAPIServer().Address = "127.0.0.1"
	env.ControlPlane.GetAPIServer().Configure().Set("service-cluster-ip-range", "10.0.0.0/16")
	config, err := env.Start()
	if err != nil {
		return fmt.Errorf("starting the API server: %w", err)
	}
	server.env, config.QPS, config.WarningHandler = env, -1, rest.NoWarnings{}
	if server.admin, err = client.New(config, client.Options{Scheme: newScheme()}); err != nil {
		return err
	}
	if server.dir, err = os.MkdirTemp("", "controllertest"); err != nil {
		return err
	}
	kubeconfig := filepath.Join(server.dir, "kubeconfig")
	if err := os.WriteFile(kubeconfig, env.KubeConfig, 0o600); err != nil {
		return err
	}
	collector := exec.Command(filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kube-controller-manager"),
		"--kubeconfig", kubeconfig, "--secure-port=0", "--leader-elect=false", "--kube-api-qps=1000", "--controllers=garbagecollector")
	if err := collector.Start(); err != nil {
		return err
	}
	server.collector = collector
	return nil
}
