package config_test

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize/config"
)

// agreesWithLibrary requires that TOML accepts what toml.Unmarshal does, and reads the same data.
func agreesWithLibrary(t *testing.T, text string) (valid bool) {
	t.Helper()
	got, err := config.TOML(text)
	if err != nil {
		require.Nil(t, got)
		require.Regexp(t, errorShape, err.Error())
		if strings.Contains(err.Error(), "limit") {
			return false
		}
	}
	want := map[string]any{}
	wantErr := toml.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &want)
	require.Equal(t, wantErr == nil, err == nil, "%q: %v; %v", text, wantErr, err)
	if err == nil {
		requirePlain(t, got)
		requireSameData(t, want, got)
	}
	return err == nil
}

func requireSameData(t *testing.T, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		require.Len(t, got, len(want))
		for key, item := range want {
			if strings.HasPrefix(key, "!") {
				key = "!" + key
			}
			requireSameData(t, item, got.(map[string]any)[key])
		}
	case []any:
		require.Len(t, got, len(want))
		for i, item := range want {
			requireSameData(t, item, got.([]any)[i])
		}
	case int64:
		require.Equal(t, json.Number(fmt.Sprint(want)), got)
	case float64:
		if math.IsInf(want, 0) || math.IsNaN(want) {
			require.Contains(t, got, "!float")
			return
		}
		f, err := got.(json.Number).Float64()
		require.NoError(t, err)
		require.Equal(t, math.Float64bits(want), math.Float64bits(f))
	case string, bool:
		require.Equal(t, want, got)
	default:
		require.Contains(t, got, "!time")
	}
}

func FuzzTOML(f *testing.F) {
	for _, text := range texts(f, "toml") {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agreesWithLibrary(t, text) })
}

// With two names, random lines meet every way to define a table twice.
func TestTOMLTablesAgreeWithLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	forms := []string{"[@]", "[@]", "[[@]]", "@ = 1", "@ = {@ = 1, @ = 2}", "@ = [{}]"}
	valid := 0
	for range 20_000 {
		var text string
		for range 1 + random.IntN(5) {
			text += forms[random.IntN(len(forms))] + "\n"
		}
		for strings.Contains(text, "@") {
			text = strings.Replace(text, "@", []string{"a", "b", "a.@"}[random.IntN(3)], 1)
		}
		if agreesWithLibrary(t, text) {
			valid++
		}
	}
	require.InDelta(t, 10_000, valid, 5_000, "both verdicts must be common")
}
