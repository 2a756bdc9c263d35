package diff_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func assertGolden(t *testing.T, name, got string) {
	t.Helper()
	file := filepath.Join("testdata", "reports", name+".txt")
	if *update {
		require.NoError(t, os.WriteFile(file, []byte(got), 0o600))
	}
	want, err := os.ReadFile(file)
	require.NoError(t, err)
	assert.Equal(t, string(want), got, "if this is intended, run go test ./diff -update")
}

func logged(r diff.Report) string {
	var out strings.Builder
	slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{ReplaceAttr: untimed})).Info("drift", "report", r)
	return out.String()
}

func TestGoldenReports(t *testing.T) {
	long := strings.Repeat("0123456789", 50)
	many := func(n int) object {
		members := object{}
		for i := range 24 {
			members[fmt.Sprintf("a-rather-long-name-%02d", i)] = n
		}
		return members
	}
	for name, tt := range map[string]struct {
		a, b  any
		rules []normalize.Rule
	}{
		"none": {1, 1.0, nil},
		"kinds": {
			decode(t, `{"same": 1, "edited": "1", "gone": {"a": [true]}, "a.b/*": 1, "steps": ["x", "y"], "users": [{"name": "a", "age": 1}, {"name": "b"}]}`),
			decode(t, `{"same": 1, "edited": 1, "new": 0.5, "a.b/*": 2, "steps": ["y", "x"], "users": [{"name": "c d"}, {"name": "a", "age": 2}]}`),
			[]normalize.Rule{normalize.Keyed("users", "name"), normalize.Immutable("edited"), normalize.Default("new", 1)},
		},
		"long":    {object{"k": long + "a" + long}, object{"k": long + "b" + long, "added": long}, nil},
		"many":    {many(1), many(2), nil},
		"control": {object{"k\x1b[2J": "a\x00", "lines": "a\nb\u202e\n"}, object{"k\x1b[2J": "\xff\r", "lines": "a\nb\x1b[1m\n"}, nil},
		"text": {
			object{"motd": "1\n2\n3\n4\n5\n6\n7\n8\n9\n", "json": "{}"},
			object{"motd": "1\n2\n3\n4\nfive\n6\n7\n8\n9\n", "json": "{"},
			[]normalize.Rule{normalize.Text("json", config.JSON)},
		},
	} {
		t.Run(name, func(t *testing.T) {
			report, err := diff.Diff(tt.a, tt.b, tt.rules...)
			require.NoError(t, err)
			assertGolden(t, name, fmt.Sprintf("%v\n\nSummary: %s\n\nLogValue: %s", report, report.Summary(), logged(report)))
		})
	}
}

func TestALogSaysWhatAWriteTakes(t *testing.T) {
	deployment := func(app, image string) object {
		return yml(t, `{apiVersion: apps/v1, kind: Deployment, spec: {selector: {matchLabels: {app: %[1]s}},
			template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: a, image: %q}]}}}}`, app, image)
	}
	live := deployment("a", "app:1")
	log := func(desired object) string {
		return logged(must(diff.Drift(desired, live, diff.Writer{Previous: live}))(t, ""))
	}
	assert.Contains(t, log(deployment("a", "app:2")), `"restarts":true`)
	assert.NotContains(t, log(deployment("a", "app:2")), `"remedy"`)
	assert.Contains(t, log(deployment("b", "app:1")), `"remedy":"`+string(diff.RemedyReplace)+`"`)
}

func TestGoldenDrift(t *testing.T) {
	var all strings.Builder
	shown := map[string]bool{}
	for _, c := range driftCases(t)[:400] {
		report, err := diff.Drift(c.Desired, c.Live, c.writer(), c.rules()...)
		require.NoError(t, err)
		if cause, _, _ := strings.Cut(c.Name, "/"); !shown[cause] && (c.Drift || c.WantNote) {
			shown[cause] = true
			fmt.Fprintf(&all, "# %s\n%v\n\n", c.Name, report)
		}
	}
	assertGolden(t, "drift", all.String())
}

func TestSummaryIsOneShortLine(t *testing.T) {
	for seed := range 300 {
		r, changed := seeded(seed), object{}
		for range 1 + r.IntN(12) {
			changed[strings.Repeat(pick(r, "k", "é", "\n", "\xff", "😀"), 1+r.IntN(100))] = strings.Repeat("ü\n", r.IntN(200))
		}
		report, err := diff.Diff(object{}, changed, normalize.Immutable("k*"))
		require.NoError(t, err)
		summary := report.Summary()
		require.LessOrEqual(t, len(summary), 256, summary)
		require.True(t, utf8.ValidString(summary) && !strings.ContainsFunc(summary, unicode.IsControl), "%q", summary)
	}
}

type leaky string

func (l leaky) MarshalText() ([]byte, error) { return nil, errors.New("cannot write " + string(l)) }

type leakyKey struct{ text string }

func (l leakyKey) MarshalText() ([]byte, error) { panic(l.text) }
func (l leakyKey) IsZero() bool                 { panic(l.text) }

func TestTagsMaskTheOtherSideOfADiff(t *testing.T) {
	type login struct {
		User     string
		Password string `steady:"secret"`
	}
	type untagged struct{ User, Password string }
	decoded := func(user string) object { return object{"User": user, "Password": "hunter-" + user} }
	typed := []any{login{"a", "hunter-a"}, login{"b", "hunter-b"}}
	for name, pair := range map[string][2]any{
		"reordered":    {typed, []any{decoded("b"), decoded("a")}},
		"added":        {typed, []any{decoded("a"), decoded("b"), decoded("c")}},
		"another type": {struct{ L *login }{}, struct{ L *untagged }{&untagged{"a", "hunter"}}},
	} {
		for i := range pair {
			shown := must(diff.Diff(pair[i], pair[1-i]))(t, name).String()
			assert.Contains(t, shown, `"Password": ***`, name)
			assert.NotContains(t, shown, "hunter", name)
		}
	}
}

func TestOtherDataIsShown(t *testing.T) {
	for _, head := range []string{`"metadata": {}`, `"type": "chart"`, `"apiVersion": "example.com/v1", "kind": "Secret"`} {
		report := must(diff.Diff(decode(t, `{`+head+`, "data": 1}`), decode(t, `{`+head+`, "data": 2}`)))(t, head)
		assert.Equal(t, "data: 1 → 2", report.String(), head)
	}
}

func TestSecretsAreNeverShown(t *testing.T) {
	type login struct {
		User     string
		Password string `steady:"secret"`
	}
	type site struct {
		Login *login
		Token string `steady:"secret"`
	}
	type embedding struct {
		Data       map[string][]byte `json:"data"`
		StringData map[string]string `json:"stringData"`
	}
	annotated := func(name string) object { return object{"metadata": object{"annotations": object{name: "hunter"}}} }
	quoting := func(text string) (any, error) { return nil, errors.New("cannot read " + text) }
	secret := func(body string) object {
		return decode(t, `{"apiVersion": "v1", "kind": "Secret", `+body+`}`)
	}
	inText := []normalize.Rule{normalize.Text("k", config.JSON), normalize.Secret("k.password")}
	// Each secret starts with "hunter", which is aHVudGVy in base64.
	for name, tt := range map[string]struct {
		a, b  any
		rules []normalize.Rule
	}{
		"data":             {secret(`"data": {"k": "aHVudGVyMQ=="}`), secret(`"stringData": {"k": "hunter2", "new": "hunter\nof\nlines"}`), nil},
		"Literal":          {secret(`"data": {"k": "aHVudGVyMQ=="}`), secret(`"stringData": {"k": "hunter2"}`), []normalize.Rule{normalize.Literal()}},
		"not base64":       {secret(`"data": {"k": "hunter!"}`), secret(`"data": ["hunter"]`), nil},
		"a whole Secret":   {[]any{}, []any{secret(`"metadata": {}, "stringData": {"k": "hunter"}`)}, nil},
		"with no metadata": {object{}, object{"child": secret(`"stringData": {"k": "hunter"}`)}, nil},
		"inside a resource": {
			decode(t, `{"apiVersion": "example.com/v1", "kind": "Bundle", "metadata": {"name": "a"}}`),
			object{"apiVersion": "example.com/v1", "kind": "Bundle", "metadata": object{"name": "a"}, "spec": []any{secret(`"metadata": {}, "stringData": {"k": "hunter"}`)}},
			nil,
		},
		"one side has no kind": {decode(t, `{"data": {"k": "aHVudGVyMQ=="}}`), secret(`"data": {"k": "aHVudGVyMg=="}`), nil},
		"last applied": {
			secret(`"metadata": {"name": "a"}`),
			secret(`"metadata": {"name": "a", "annotations": {"kubectl.kubernetes.io/last-applied-configuration": "hunter"}}`),
			nil,
		},
		"kapp's copy":       {object{}, annotated("kapp.k14s.io/original"), nil},
		"Rancher's copy":    {object{}, annotated("objectset.rio.cattle.io/applied"), nil},
		"another's copy":    {object{}, annotated("example.com/last-applied"), nil},
		"no apiVersion":     {object{}, decode(t, `{"kind": "Secret", "data": {"k": "aHVudGVy"}}`), nil},
		"no kind":           {object{}, decode(t, `{"metadata": {}, "type": "Opaque", "data": {"k": "aHVudGVy"}}`), nil},
		"only stringData":   {object{}, decode(t, `{"stringData": {"k": "hunter"}}`), nil},
		"a Secret's fields": {embedding{}, embedding{Data: map[string][]byte{"k": []byte("hunter")}}, nil},
		"tag and Go map":    {site{}, object{"Login": map[string]string{"Password": "hunter"}}, nil},
		"tag and note":      {site{Token: "hunter1"}, object{"Token": "hunter2"}, []normalize.Rule{normalize.Text("Token", quoting)}},
		"error from above":  {object{}, object{"k": leaky("hunter")}, []normalize.Rule{normalize.Secret("k.password")}},
		"error in an item":  {object{}, object{"k": []leaky{"hunter"}}, []normalize.Rule{normalize.Secret("k[*]"), normalize.Ignore("k[a=b]")}},
		"key's error":       {object{}, object{"k": map[leakyKey]int{{"hunter"}: 1}}, []normalize.Rule{normalize.Secret("k")}},
		"IsZero's panic": {object{}, struct {
			K leakyKey `json:",omitzero"`
		}{leakyKey{"hunter"}}, nil},
		"tag":               {login{"a", "hunter1"}, &login{"a", "hunter2"}, nil},
		"tag on one side":   {[]login{{"a", "hunter1"}}, []any{object{"User": "a", "Password": "hunter2"}, object{"Password": "hunter3"}}, nil},
		"below a rule":      {object{"k": []any{"hunter1", "hunter2"}}, object{"k": []any{"hunter2", "hunter1"}}, []normalize.Rule{normalize.Secret("k")}},
		"key in a path":     {[]object{{"id": "hunter", "n": 1}}, []object{{"id": "hunter", "n": 2}}, []normalize.Rule{normalize.Keyed(".", "id"), normalize.Secret("[*].id")}},
		"default":           {object{}, object{"k": "hunter2"}, []normalize.Rule{normalize.Default("k", "hunter1"), normalize.Secret("k")}},
		"inside text":       {object{"k": `{"password": "hunter1"}`}, object{"k": `{"password": "hunter2"}`}, inText},
		"in unparsed text":  {object{"k": `{"password": "hunter1"}`}, object{"k": `{"password": hunter2}`}, inText},
		"parser's error":    {secret(`"stringData": {"k": "a: 1"}`), secret(`"stringData": {"k": "hunter: 1\nhunter: 2"}`), []normalize.Rule{normalize.Text("data.k", config.YAML)}},
		"marshaler's error": {object{}, object{"k": leaky("hunter")}, []normalize.Rule{normalize.Secret("k")}},
	} {
		t.Run(name, func(t *testing.T) {
			check := func(r diff.Report, err error) {
				t.Helper()
				encoded, _ := json.Marshal(r)
				shown := fmt.Sprintf("%v %#v %s %s %s %v", r, r, r.Summary(), logged(r), encoded, err)
				assert.NotContains(t, shown, "hunter")
				assert.NotContains(t, shown, "aHVudGVy")
			}
			report, err := diff.Diff(tt.a, tt.b, tt.rules...)
			require.True(t, err != nil || !report.Empty(), "a secret is still compared")
			check(report, err)
			check(diff.Diff(tt.b, tt.a, tt.rules...))
			check(diff.Drift(tt.a, tt.b, diff.Writer{}, tt.rules...))
			check(diff.Drift(tt.b, tt.a, diff.Writer{Apply: true}, tt.rules...))
		})
	}
}
