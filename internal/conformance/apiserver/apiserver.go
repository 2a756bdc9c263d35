// Package apiserver runs a kube-apiserver and its etcd on loopback, and talks plain JSON to it.
package apiserver

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/util/version"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

// Server is a running API server. It is safe for concurrent use.
type Server struct {
	Minor       uint     // the release, such as 34 for 1.34
	ClosedGates []string // the feature gates that are off
	Kubeconfig  []byte   // an administrator's, for other clients and programs

	host   string
	client *http.Client
}

// Start starts a server that lives as long as the test. Without the programs
// it skips the test, or fails it if CI is set.
func Start(t *testing.T, featureGates string) *Server {
	t.Helper()
	if os.Getenv("KUBEBUILDER_ASSETS") == "" {
		const advice = "this test needs kube-apiserver and etcd: export KUBEBUILDER_ASSETS=$(.ci/kube-assets)"
		if os.Getenv("CI") != "" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}

	log.SetLogger(log.Log.WithSink(log.NullLogSink{})) // or envtest prints a stack trace
	env := envtest.Environment{
		UseExistingCluster:       new(false), // whatever the environment says, leave real clusters alone
		ControlPlaneStartTimeout: 2 * time.Minute,
		ControlPlaneStopTimeout:  time.Minute,
	}
	env.ControlPlane.GetAPIServer().Configure().
		Set("bind-address", "127.0.0.1").
		Set("advertise-address", "127.0.0.1").
		Set("endpoint-reconciler-type", "none").
		Set("service-cluster-ip-range", "10.0.0.0/16,fd00::/112").
		Set("enable-priority-and-fairness", "false"). // generated FlowSchemas must not throttle the test
		Set("feature-gates", featureGates).
		Disable("disable-admission-plugins") // envtest would turn off ServiceAccount, which clusters have
	config, err := env.Start()
	require.NoError(t, err, "starting the API server")
	t.Cleanup(func() { require.NoError(t, env.Stop(), "stopping the API server") })

	config.DisableCompression, config.Timeout = true, time.Minute
	client, err := rest.HTTPClientFor(config)
	require.NoError(t, err)
	s := &Server{Kubeconfig: env.KubeConfig, host: strings.TrimSuffix(config.Host, "/"), client: client}
	s.ClosedGates, err = s.closedGates()
	require.NoError(t, err)
	var release struct {
		GitVersion string `json:"gitVersion"`
	}
	require.NoError(t, s.do(http.MethodGet, "/version", "", nil, &release))
	parsed, err := version.ParseGeneric(release.GitVersion)
	require.NoError(t, err)
	s.Minor = parsed.Minor()
	return s
}
