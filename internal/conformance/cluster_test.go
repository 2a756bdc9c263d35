package conformance

import (
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/yaml"

	"github.com/steady/steady/internal/conformance/apiserver"
	"github.com/steady/steady/internal/conformance/generate"
	"github.com/steady/steady/normalize"
)

var gates = flag.String("gates", "", "feature gates for the server, such as HPAConfigurableTolerance=true")

type object = apiserver.Object

// startCluster starts a server that holds testdata/cluster.yaml and the Widget CRD.
func startCluster(t *testing.T) *apiserver.Server {
	t.Helper()
	server := apiserver.Start(t, *gates)
	for _, o := range append(readYAML[[]object](t, "testdata/cluster.yaml"), generate.WidgetCRD()) {
		resource, err := server.Resource(view(o).GroupVersionKind())
		require.NoError(t, err)
		_, err = resource.Create(o, apiserver.Write{Manager: "admin"})
		require.NoError(t, err)
	}
	return server
}

// served is a kind on a server.
type served struct {
	generate.Kind
	*apiserver.Resource
	model     *generate.Model
	namespace string
	minor     uint   // the release, such as 34 for 1.34
	crd       object // of a custom kind
	rules     []normalize.Rule
}

func serve(t *testing.T, server *apiserver.Server, kind generate.Kind) *served {
	t.Helper()
	k := &served{Kind: kind, namespace: "work", minor: server.Minor}
	if kind.Kind != "Widget" {
		serves, err := server.Serves(kind.GroupVersionKind)
		require.NoError(t, err)
		if !serves {
			t.Skipf("this release has no %v", kind.GroupVersionKind)
		}
	}
	eventually(t, func() (err error) { // a CRD takes a moment to be published
		k.Resource, err = server.Resource(kind.GroupVersionKind)
		return err
	})
	k.model = generate.NewModel(kind, k.Resource, server.ClosedGates)
	switch kind.Kind {
	case "LimitRange", "ResourceQuota":
		k.namespace = "limited"
	case "CSIDriver":
		if server.Minor <= 29 { // the cure that the manual gives
			k.rules = []normalize.Rule{normalize.Immutable("spec.fsGroupPolicy", "spec.podInfoOnMount")}
		}
	case "Widget":
		k.crd = generate.WidgetCRD()
		k.rules = []normalize.Rule{normalize.MustCompile(normalize.CRD(k.crd))}
	}
	return k
}

// serveKind serves the first of the generated kinds that has this name.
func serveKind(t *testing.T, server *apiserver.Server, name string) *served {
	t.Helper()
	kinds := generate.Kinds()
	i := slices.IndexFunc(kinds, func(k generate.Kind) bool { return k.Kind == name })
	require.GreaterOrEqual(t, i, 0, "unknown kind %s", name)
	return serve(t, server, kinds[i])
}

// eventually waits for something that the server does in the background.
func eventually(tb testing.TB, try func() error) {
	tb.Helper()
	err := try()
	for deadline := time.Now().Add(time.Minute); err != nil && time.Now().Before(deadline); err = try() {
		time.Sleep(10 * time.Millisecond)
	}
	require.NoError(tb, err)
}

func view(o object) *unstructured.Unstructured { return &unstructured.Unstructured{Object: o} }

func readYAML[T any](t *testing.T, file string) T {
	t.Helper()
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	return decode[T](t, text)
}

func parse(t *testing.T, text string) object {
	t.Helper()
	return decode[object](t, []byte(text))
}

func decode[T any](t *testing.T, text []byte) (decoded T) {
	t.Helper()
	data, err := yaml.YAMLToJSONStrict(text)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &decoded))
	return decoded
}

// convert fills to with what from serializes.
func convert(tb testing.TB, from, to any) {
	tb.Helper()
	data, err := json.Marshal(from)
	require.NoError(tb, err)
	require.NoError(tb, json.Unmarshal(data, to))
}
