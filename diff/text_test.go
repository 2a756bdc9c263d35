package diff_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

var textFormats = map[string]normalize.Format{
	"nginx": config.Nginx, "keepalived": config.Keepalived, "haproxy": config.HAProxy,
	"json": config.JSON, "yaml": config.YAML, "ini": config.INI, "properties": config.Properties,
	"env": config.Env, "pem": config.PEM, "lines": config.Lines,
	"toml": config.TOML, "certificates": config.Certificates, "set": config.Set(","),
}

func kindHolding(kind, field, text string) object {
	return object{"apiVersion": "v1", "kind": kind, "metadata": object{"name": "app"}, field: object{"file": text}}
}

func inConfigMap(text string) any { return kindHolding("ConfigMap", "data", text) }

func inSecret(text string) any {
	return kindHolding("Secret", "data", base64.StdEncoding.EncodeToString([]byte(text)))
}

func inStringData(text string) any { return kindHolding("Secret", "stringData", text) }

// textHolders are the places where a text may stand.
var textHolders = []struct {
	name, path string
	hold       func(string) any
}{
	{"string", ".", func(text string) any { return text }},
	{"bytes", "File", func(text string) any { return struct{ File []byte }{[]byte(text)} }},
	{"ConfigMap", "data.file", inConfigMap},
	{"binaryData", "binaryData.file", func(text string) any {
		return kindHolding("ConfigMap", "binaryData", base64.StdEncoding.EncodeToString([]byte(text)))
	}},
	{"Secret", "data.file", inSecret},
	{"stringData", "data.file", inStringData},
	{"stringData by its name", "stringData.file", inStringData},
}

// requireTextVerdict checks that every way to compare two values gives one verdict, and returns the report.
func requireTextVerdict(t *testing.T, same bool, a, b any, rules ...normalize.Rule) diff.Report {
	t.Helper()
	equal, err := diff.Equal(a, b, rules...)
	require.NoError(t, err)
	require.Equal(t, same, equal, "Equal")

	report, err := diff.Diff(a, b, rules...)
	require.NoError(t, err)
	require.Equal(t, same, report.Empty(), "Diff: %v", report)

	drift, err := diff.Drift(b, a, diff.Writer{}, rules...)
	require.NoError(t, err)
	require.Equal(t, same, drift.Empty(), "Drift: %v", drift)

	var hashes [2]string
	for i, x := range []any{a, b} {
		hashes[i], err = normalize.Hash(x, rules...)
		require.NoError(t, err)
		normal, err := normalize.Normalize(x, rules...)
		require.NoError(t, err)
		again, err := normalize.Hash(normal, rules...)
		require.NoError(t, err)
		require.Equal(t, hashes[i], again, "Normalize must keep the meaning")
	}
	require.Equal(t, same, hashes[0] == hashes[1], "Hash")
	return report
}

func TestTextRecordedPairs(t *testing.T) {
	data, err := os.ReadFile(filepath.Join("..", "normalize", "config", "testdata", "pairs.jsonl"))
	require.NoError(t, err)
	lines := slices.Collect(strings.Lines(string(data)))
	require.Len(t, lines, 198)
	for _, line := range lines {
		var pair struct {
			Name, Format, A, B string
			Same, Error        bool
		}
		require.NoError(t, json.Unmarshal([]byte(line), &pair))
		for _, holder := range textHolders {
			t.Run(pair.Name+"/"+holder.name, func(t *testing.T) {
				rule := normalize.Text(holder.path, textFormats[pair.Format])
				report := requireTextVerdict(t, pair.Same, holder.hold(pair.A), holder.hold(pair.B), rule)
				assert.Equal(t, pair.Error, len(report.Notes) > 0, "notes: %v", report.Notes)
				requireTextVerdict(t, true, holder.hold(pair.A), holder.hold(pair.A), rule)
			})
		}
	}
}

func TestTextReports(t *testing.T) {
	const site = `http {
	upstream web { %s }
	server { listen 80 default_server; }
	server {
		listen 80;
		server_name shop.test; # the shop
		location /b { root /b; }
		location /api { proxy_pass http://web; proxy_read_timeout %s; }
	}
}`
	for name, c := range map[string]struct {
		format, a, b string
		rule         normalize.Rule
		want         string
	}{
		"one change among reorders": {
			format: "nginx", a: fmt.Sprintf(site, "server a; server b;", "5s"), b: fmt.Sprintf(site, "server b; server a;", "9s"),
			want: `data.file: modified text
    @@ http > server shop.test > location /api
             server_name shop.test;
             location /api {
    -            proxy_read_timeout 5s;
    +            proxy_read_timeout 9s;
                 proxy_pass http://web;
             }`,
		},
		"a new member": {
			format: "haproxy",
			a:      "backend web\n balance roundrobin\n server d d:80\n server c c:80\n server b b:80\n server a a:80\n",
			b:      "backend web\n balance roundrobin\n server e e:80\n server a a:80\n server c c:80\n server d d:80\n server b b:80\n",
			want: `data.file: modified text
    @@ backend web
         server c c:80
         server d d:80
    +    server e e:80`,
		},
		"a section": {
			format: "ini", a: "[b]\nw=1\nx=1\ny=1\nz=1\n[a]\n", b: "[a]\n[b]\nz = 2\ny = 1\nx = 1\nw = 1\n",
			want: "data.file: modified text\n    @@ [b]\n     x=1\n     y=1\n    -z=1\n    +z=2",
		},
		"text that does not parse": {
			format: "nginx", a: "a; # kept\nb {\n}\n", b: "a; # kept\nb {\n",
			want: "data.file: modified text\n    @@ -1,3 +1,2 @@\n     a; # kept\n     b {\n    -}\n" +
				"note: data.file: the text does not parse, so it is compared byte for byte: config: nginx: line 2, column 3: a block is never closed",
		},
		"a path into JSON":  {format: "json", a: `{"a": {"n": 1, "m": 2}}`, b: `{"a":{"m":2,"n":3}}`, want: "data.file.a.n: 1 → 3"},
		"a path into YAML":  {format: "yaml", a: "a: {n1: 1}\n", b: "a:\n  n1: 3 # more\n", want: "data.file.a.n1: 1 → 3"},
		"nothing is folded": {format: "json", a: `{"a": null, "b": 1.0}`, b: `{"b": 1}`, want: "data.file.a: removed null\ndata.file.b: 1.0 → 1"},
		"Ignore inside":     {format: "yaml", a: "at: 1\n", b: "at: 2\n", rule: normalize.Ignore("data.file.at"), want: "no changes"},
		"Unordered inside":  {format: "json", a: `{"l": [1, 2]}`, b: `{"l": [2, 1]}`, rule: normalize.Unordered("data.file.l"), want: "no changes"},
		"Duration inside":   {format: "yaml", a: "wait: 90s", b: "wait: 1m30s", rule: normalize.Duration("**.wait"), want: "no changes"},
		"Default inside":    {format: "yaml", a: "a: 1\nport: 80", b: "a: 1", rule: normalize.Default("data.file.port", 80), want: "no changes"},
		"AnyOrder stays out": {
			format: "json", a: `[1, 2]`, b: `[2, 1]`, rule: normalize.AnyOrder(),
			want: "data.file: reordered [1, 2] → [2, 1]\n    if this order means nothing, pass normalize.Unordered(\"data.file\")",
		},
		"Keyed inside": {
			format: "yaml", a: "jobs: [{name: a, every: 1m}, {name: b}]", b: "jobs: [{name: b}, {name: a, every: 2m}]",
			rule: normalize.Keyed("data.file.jobs", "name"), want: `data.file.jobs[name=a].every: "1m" → "2m"`,
		},
		"Text inside": {
			format: "yaml", a: `inner: '{"a": 1, "b": 2}'`, b: `inner: '{"b": 3, "a": 1}'`,
			rule: normalize.Text("data.file.inner", config.JSON), want: "data.file.inner.b: 2 → 3",
		},
	} {
		t.Run(name, func(t *testing.T) {
			text := normalize.Text("data.file", textFormats[c.format])
			report := requireTextVerdict(t, c.want == "no changes", inConfigMap(c.a), inConfigMap(c.b), text, c.rule)
			assert.Equal(t, c.want, report.String())
		})
	}
}

// Canonical text has its own line numbers, so a hunk must be found by what it says.
func TestTextContextIsInTheOriginal(t *testing.T) {
	render := func(order func([]string), changed int) string {
		sites := make([]string, 2000)
		for i := range sites {
			root := "/srv"
			if i == changed {
				root = "/moved"
			}
			sites[i] = fmt.Sprintf("server {\n listen 80;\n server_name s%d.test;\n gzip on;\n etag off;\n location / {\n  root %s;\n }\n}\n", i, root)
		}
		order(sites)
		return "server { listen 80 default_server; }\n" + strings.Join(sites, "")
	}
	a, b := render(slices.Sort, -1), render(slices.Reverse, 1234)
	report, err := diff.Diff(a, b, normalize.Text(".", config.Nginx))
	require.NoError(t, err)

	lines := strings.Split(report.String(), "\n")
	require.Len(t, lines, 8, report.String())
	assert.Equal(t, "    @@ server s1234.test > location /", lines[1])
	for _, line := range lines[2:] {
		assert.Contains(t, a+b, strings.TrimLeft(line, " +-"))
	}
}

func TestTextSecretsAreMasked(t *testing.T) {
	inside := normalize.Secret("data.file.**.password")
	for name, c := range map[string]struct {
		format, text string // %d is the part that changes
		hold         func(string) any
		rule         normalize.Rule
	}{
		"text in a Secret":          {"ini", "[hunter]\nhunter=%d\n", inSecret, normalize.Rule{}},
		"a tree in a Secret":        {"json", `{"hunter": "hunter%d"}`, inSecret, normalize.Rule{}},
		"a key in a Secret":         {"yaml", "hunter%d: 1", inStringData, normalize.Rule{}},
		"malformed in a Secret":     {"yaml", "a: *hunter%d\nb: hunter\n", inSecret, normalize.Rule{}},
		"a Secret rule on the text": {"env", "A=hunter\nB=%d\n", inConfigMap, normalize.Secret("data")},
		"a Secret rule inside":      {"yaml", "db: {password: hunter%d}", inConfigMap, inside},
		"beside another change":     {"yaml", "db%d: {password: hunter}", inConfigMap, inside},
		"in a second document":      {"yaml", "a: 1\n---\npassword: hunter%d", inConfigMap, inside},
		"in a repeated key":         {"json", `{"password": "hunter%d", "password": "hunter"}`, inConfigMap, inside},
		"malformed around a secret": {"json", "{\"password\": \"hunter\",\n%d", inConfigMap, inside},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := c.hold(fmt.Sprintf(c.text, 1)), c.hold(fmt.Sprintf(c.text, 2))
			report := requireTextVerdict(t, false, a, b, normalize.Text("data.file", textFormats[c.format]), c.rule)
			shown := fmt.Sprint(report, report.Summary(), report.LogValue(), report.Changes, report.Notes)
			assert.NotContains(t, shown, "hunter")
			assert.Contains(t, shown, "***")
		})
	}
}

func TestTextMergeWritesOriginals(t *testing.T) {
	const live, respelled, edited = "b=1\na=1\n", "# mine\na = 1\nb = 1\n", "# mine\nb = 2\na = 1\n"
	for desired, want := range map[string]string{respelled: live, edited: edited} {
		merged, _, err := diff.Merge(inConfigMap(desired), inConfigMap(live), diff.Writer{}, normalize.Text("data.file", config.INI))
		require.NoError(t, err)
		assert.Equal(t, inConfigMap(want), merged)
	}
}

func TestTextFormatThatPanics(t *testing.T) {
	rule := normalize.Text(".", func(string) (any, error) { panic("broken") })
	report := requireTextVerdict(t, false, "a", "b", rule)
	assert.Contains(t, report.String(), "the format panicked: broken")
}

func TestATextWithTheSameBytesIsNotParsed(t *testing.T) {
	var parsed []string
	rule := normalize.Text("data.*", func(text string) (any, error) {
		parsed = append(parsed, text)
		return nil, errors.New("no")
	})
	configMap := func(other string) object {
		return object{"apiVersion": "v1", "kind": "ConfigMap", "data": object{"same": "twin", "other": other}}
	}
	assert.Empty(t, must(diff.Drift(configMap("a"), configMap("a"), diff.Writer{}, rule))(t, "at rest").Notes)
	assert.Empty(t, must(diff.Diff(configMap("a"), configMap("a"), rule))(t, "equal").Notes)
	assert.Empty(t, parsed)

	notes := must(diff.Diff(configMap("a"), configMap("b"), rule))(t, "changed").Notes
	require.Len(t, notes, 1)
	assert.Equal(t, "data.other", notes[0].Path)
}
