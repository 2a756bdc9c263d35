// Package e2e tests the operator against a real API server, and counts the writes that reach it.
package e2e

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log/zap"
	"sigs.k8s.io/yaml"

	"github.com/steady/steady/examples/operator/controller"
)

// patience bounds each wait. Only a failing test uses it up.
const patience = time.Minute

var showLog = flag.Bool("operator-log", false, "print the operator's log")

// server is shared by all tests, which run one after another because nodes have no namespace.
var server struct {
	once     sync.Once
	err      error
	env      *envtest.Environment // nil unless it is running
	operator *rest.Config         // has only the generated role
}

func TestMain(m *testing.M) {
	flag.Parse()
	out := io.Discard
	if *showLog {
		out = os.Stderr
	}
	ctrl.SetLogger(zap.New(zap.WriteTo(out)))

	m.Run()
	if server.env != nil {
		if err := server.env.Stop(); err != nil {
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
	server.once.Do(func() { server.err = startServer(t) })
	require.NoError(t, server.err)
}

func startServer(t *testing.T) error {
	t.Helper()
	env := &envtest.Environment{
		CRDDirectoryPaths:        []string{"../config"},
		ErrorIfCRDPathMissing:    true,
		UseExistingCluster:       new(false),
		ControlPlaneStartTimeout: patience,
		ControlPlaneStopTimeout:  patience,
		CRDInstallOptions:        envtest.CRDInstallOptions{MaxTime: patience},
	}
	env.ControlPlane.GetAPIServer().Address = "127.0.0.1"
	env.ControlPlane.GetAPIServer().Configure().Append("enable-admission-plugins", "OwnerReferencesPermissionEnforcement")
	config, err := env.Start()
	if err != nil {
		return fmt.Errorf("starting the API server: %w", err)
	}
	server.env = env

	user, err := env.AddUser(envtest.User{Name: controller.Name}, config)
	if err != nil {
		return err
	}
	server.operator = user.Config()

	admin, err := client.New(config, client.Options{})
	if err != nil {
		return err
	}
	var role rbacv1.ClusterRole
	if err := load("role.yaml", &role); err != nil {
		return err
	}
	return errors.Join(admin.Create(t.Context(), &role), admin.Create(t.Context(), &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: role.Name},
		RoleRef:    rbacv1.RoleRef{Kind: "ClusterRole", Name: role.Name},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.UserKind, Name: controller.Name}},
	}))
}

// collectGarbage runs the real garbage collector until the test ends.
func collectGarbage(t *testing.T) {
	t.Helper()
	kubeconfig := filepath.Join(t.TempDir(), "kubeconfig")
	require.NoError(t, os.WriteFile(kubeconfig, server.env.KubeConfig, 0o600))
	manager := exec.CommandContext(t.Context(), filepath.Join(os.Getenv("KUBEBUILDER_ASSETS"), "kube-controller-manager"),
		"--kubeconfig", kubeconfig, "--secure-port=0", "--leader-elect=false", "--controllers=garbagecollector", "--kube-api-qps=200")
	require.NoError(t, manager.Start())
	t.Cleanup(func() { _ = manager.Wait() }) // It is killed when the test ends.
}

func load(file string, object any) error {
	data, err := os.ReadFile("../config/" + file)
	if err != nil {
		return err
	}
	return yaml.UnmarshalStrict(data, object)
}
