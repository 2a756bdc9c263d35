package config_test

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize/config"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var formats = map[string]func(string) (any, error){
	"nginx":        config.Nginx,
	"keepalived":   config.Keepalived,
	"haproxy":      config.HAProxy,
	"json":         config.JSON,
	"yaml":         config.YAML,
	"ini":          config.INI,
	"properties":   config.Properties,
	"env":          config.Env,
	"pem":          config.PEM,
	"lines":        config.Lines,
	"toml":         config.TOML,
	"certificates": config.Certificates,
	"set":          config.Set(","),
}

// A pair is two texts and a verdict. Where its "checked" field says that behaviour was not run, the verdict is
// model-labelled.
type pair struct {
	Name, Format, A, B, Why, Checked string
	Same, Error                      bool
	Mended                           bool // the first release called the two equal
}

func readFile(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	require.NoError(tb, err)
	return string(data)
}

func recordedPairs(tb testing.TB) []pair {
	tb.Helper()
	var pairs []pair
	for line := range strings.Lines(readFile(tb, "testdata", "pairs.jsonl")) {
		var p pair
		require.NoError(tb, json.Unmarshal([]byte(line), &p))
		pairs = append(pairs, p)
	}
	return pairs
}

// sample returns the file that shows most of what a format can hold.
func sample(tb testing.TB, format string) string {
	tb.Helper()
	return readFile(tb, "testdata", "golden", format+".in")
}

// texts returns every text of a format that the tests know.
func texts(tb testing.TB, format string) []string {
	tb.Helper()
	all := []string{sample(tb, format)}
	for _, p := range append(recordedPairs(tb), rulePairs(tb)...) {
		if p.Format == format {
			all = append(all, p.A, p.B)
		}
	}
	return all
}

// read returns what a format makes of a valid text.
func read(tb testing.TB, format, text string) any {
	tb.Helper()
	result, err := formats[format](text)
	require.NoError(tb, err, "%q", text)
	return result
}

func TestPairs(t *testing.T) {
	recorded := recordedPairs(t)
	require.Len(t, recorded, 198)
	for _, p := range append(recorded, rulePairs(t)...) {
		t.Run(p.Name, func(t *testing.T) {
			b := read(t, p.Format, p.B)
			switch {
			case p.Error:
				_, err := formats[p.Format](p.A)
				require.Error(t, err, p.Why)
				assert.Regexp(t, errorShape, err.Error())
			case p.Same:
				assert.Equal(t, b, read(t, p.Format, p.A), p.Why)
			default:
				assert.NotEqual(t, b, read(t, p.Format, p.A), p.Why)
			}
		})
	}
}

// Canonical forms feed stored hashes: a change to a golden file restarts the pods of users whose text it concerns.
func TestGolden(t *testing.T) {
	for format := range formats {
		t.Run(format, func(t *testing.T) {
			result := read(t, format, sample(t, format))
			got, isText := result.(string)
			if !isText {
				var out strings.Builder
				encoder := json.NewEncoder(&out)
				encoder.SetEscapeHTML(false)
				encoder.SetIndent("", "  ")
				require.NoError(t, encoder.Encode(result))
				got = out.String()
			}
			path := filepath.Join("testdata", "golden", format+".out")
			if *update {
				require.NoError(t, os.WriteFile(path, []byte(got), 0o644))
			}
			assert.Equal(t, readFile(t, path), got)
		})
	}
}

// nginx reads a word into 4096 bytes, which escaping the line breaks of a long one could overflow.
func TestNginxLongWord(t *testing.T) {
	text := `return 200 "` + strings.Repeat("a\n", 2000) + "\";\n"
	assert.Equal(t, text, read(t, "nginx", text))
}
