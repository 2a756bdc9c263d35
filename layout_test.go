package steady_test

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/steady/steady/"

func TestPackagesBringInOnlyWhatTheyNeed(t *testing.T) {
	testOnly := []string{"github.com/stretchr/testify/assert", "github.com/google/go-cmp/cmp"}
	for packages, unwanted := range map[string][]string{
		"./condition/... ./selector ./rollout/...": append(testOnly, module+"internal/kube"),
		"./normalize ./diff ./condition ./rollout": append(testOnly, "go.yaml.in/yaml/v3"),
	} {
		out, err := exec.Command("go", strings.Fields("list -deps "+packages)...).Output()
		require.NoError(t, err)
		deps := strings.Fields(string(out))
		require.Contains(t, deps, module+"rollout")
		for _, name := range unwanted {
			assert.NotContains(t, deps, name, packages)
		}
	}
}

func TestKubernetesIsNotImported(t *testing.T) {
	sums, err := os.ReadFile("go.sum")
	require.NoError(t, err)
	assert.NotContains(t, string(sums), "k8s.io")
}
