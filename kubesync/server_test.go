package kubesync_test

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	crlog "sigs.k8s.io/controller-runtime/pkg/log"
)

// patience bounds each wait. Only a failing test uses it up.
var patience = flag.Duration("patience", 3*time.Minute, "how long to wait for the server")

// server is shared by all tests, each in a namespace of its own. It has the controllers of garbage, namespaces, PVC
// protection and StatefulSets. A test writes the status of other workloads itself, unless it calls [world.runControllers].
var server struct {
	once        sync.Once
	err         error
	env         *envtest.Environment // nil unless it is running
	controllers []*exec.Cmd
	dir         string
	config      *rest.Config
	http        *http.Client
	admin       client.Client
}

func TestMain(m *testing.M) {
	crlog.SetLogger(logr.Discard())
	m.Run()
	if err := stopServer(); err != nil {
		log.Fatalf("stopping the API server: %v", err)
	}
}

func needServer(tb testing.TB) {
	tb.Helper()
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		const message = "needs an API server: in the repository's root, run export KUBEBUILDER_ASSETS=$(.ci/kube-assets)"
		if os.Getenv("CI") != "" {
			tb.Fatal(message)
		}
		tb.Skip(message)
	}
	server.once.Do(func() { server.err = startServer() })
	require.NoError(tb, server.err)
}

func startServer() (err error) {
	env := &envtest.Environment{UseExistingCluster: ptr.To(false), ControlPlaneStartTimeout: 3 * time.Minute, ControlPlaneStopTimeout: 3 * time.Minute}
	env.ControlPlane.GetAPIServer().Address = "127.0.0.1"
	env.ControlPlane.GetAPIServer().Configure().
		Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement").
		Set("service-cluster-ip-range", "10.0.0.0/16")
	if server.config, err = env.Start(); err != nil {
		return fmt.Errorf("starting the API server: %w", err)
	}
	server.env, server.config.QPS, server.config.WarningHandler = env, -1, rest.NoWarnings{}
	if server.http, err = rest.HTTPClientFor(server.config); err != nil {
		return err
	}
	types := runtime.NewScheme()
	addGadgets(types)
	if err := scheme.AddToScheme(types); err != nil {
		return err
	}
	if server.admin, err = client.New(server.config, client.Options{HTTPClient: server.http, Scheme: types}); err != nil {
		return err
	}
	if server.dir, err = os.MkdirTemp("", "kubesync"); err != nil {
		return err
	}
	if err := os.WriteFile(kubeconfig(), env.KubeConfig, 0o600); err != nil {
		return err
	}
	return startControllers(kubeconfig(), "garbagecollector,namespace,pvc-protection,statefulset")
}

func startControllers(kubeconfig, names string) error {
	controllers := exec.Command(program("kube-controller-manager"), "--kubeconfig", kubeconfig, "--secure-port=0",
		"--leader-elect=false", "--kube-api-qps=500", "--controllers="+names)
	if err := controllers.Start(); err != nil {
		return err
	}
	server.controllers = append(server.controllers, controllers)
	return nil
}

func stopServer() (err error) {
	for _, controllers := range server.controllers {
		err = errors.Join(err, controllers.Process.Kill())
		_ = controllers.Wait() // it reports the signal
	}
	if server.env != nil {
		err = errors.Join(err, server.env.Stop(), os.RemoveAll(server.dir))
	}
	return err
}

func program(name string) string { return filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), name) }

func kubeconfig() string { return filepath.Join(server.dir, "kubeconfig") }

// eventually waits until check passes.
func eventually(tb testing.TB, check func() error) {
	tb.Helper()
	deadline := time.Now().Add(*patience)
	for pause := 5 * time.Millisecond; ; pause = min(2*pause, 200*time.Millisecond) {
		err := check()
		if err == nil {
			return
		}
		require.True(tb, time.Now().Before(deadline), "still: %v", err)
		time.Sleep(pause)
	}
}

func serverIsAtLeast(tb testing.TB, release string) bool {
	tb.Helper()
	info, err := discovery.NewDiscoveryClientForConfigOrDie(server.config).ServerVersion()
	require.NoError(tb, err)
	return version.MustParseGeneric(info.GitVersion).AtLeast(version.MustParseGeneric(release))
}
