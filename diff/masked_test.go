package diff_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

// everyForm returns all that printing, logging and encoding a report gives.
func everyForm(t *testing.T, r diff.Report) string {
	t.Helper()
	var out bytes.Buffer
	holder := struct{ Report diff.Report }{r}
	fmt.Fprintf(&out, "%s %v %+v %#v %q %d %#v", r.Summary(), r, &r, r, r, r, holder)
	slog.New(slog.NewTextHandler(&out, nil)).Info("", "report", r, "holder", holder)
	slog.New(slog.NewJSONHandler(&out, nil)).Info("", "report", r, "holder", holder)
	require.NoError(t, yaml.NewEncoder(&out).Encode(holder))
	watchdog := diff.Watchdog{Limit: 2}
	for i := range 2 {
		fmt.Fprintf(&out, "%#v", watchdog.Observe("key", r, time.Unix(int64(10*i), 0)))
	}
	return out.String()
}

func decodeManifest(t *testing.T, text string) (decoded any) {
	t.Helper()
	require.NoError(t, yaml.Unmarshal([]byte(text), &decoded))
	return decoded
}

func TestReportsMaskByName(t *testing.T) {
	pod := func(container string) string {
		return "{apiVersion: v1, kind: Pod, spec: {containers: [{name: app, " + container + "}]}}"
	}
	text := func(format normalize.Format) []normalize.Rule {
		return []normalize.Rule{normalize.Text("data.app", format)}
	}
	for name, tt := range map[string]struct {
		value string // hunter2 changes to hunter3
		rules []normalize.Rule
		want  string
	}{
		"a variable":          {pod("env: [{name: DB_PASSWORD, value: hunter2}]"), nil, "env[name=DB_PASSWORD].value: *** → ***"},
		"a list without keys": {"env: [{name: DB_PASSWORD, value: hunter2}]", nil, "env[0].value: *** → ***"},
		"a map of variables":  {"extraEnv: {dbPassword: hunter2}", nil, "extraEnv.dbPassword: *** → ***"},
		"a map for envFrom":   {"data: {DB_PASSWORD: hunter2}", nil, "data.DB_PASSWORD: *** → ***"},
		"a value of lines":    {`data: {API_TOKEN: "a\nhunter2\n"}`, nil, "     ***\n    -***\n    +***"},
		"a flag":              {pod("args: [--db-password=hunter2]"), nil, `"--db-password=***" → "--db-password=***"`},
		"a flag of two words": {pod("args: [--db-password, hunter2]"), nil, "args[1]: *** → ***"},
		"under Flags":         {"args: [--token, hunter2]", []normalize.Rule{normalize.Flags("args")}, "args[1]: *** → ***"},
		"in any order":        {"args: [--token, hunter2]", []normalize.Rule{normalize.AnyOrder()}, "args[1]: added ***"},
		"a URL":               {"url: postgres://app:hunter2@db/shop", nil, `"postgres://app:***@db/shop"`},
		"a URL in a path":     {`peers: {"amqp://app:hunter2@queue": 1}`, nil, `peers["amqp://app:***@queue"]: added 1`},
		"a plain text":        {`data: {app: "port = 1\napi_token = hunter2\n"}`, nil, "-api_token = ***\n    +api_token = ***"},
		"INI":                 {`data: {app: "[a]\napi_token = hunter2\n"}`, text(config.INI), "+api_token"},
		"INI that is damaged": {`data: {app: "[a\napi_token = hunter2\n"}`, text(config.INI), "+api_token = ***"},
		"Env":                 {`data: {app: "api_token='a hunter2'"}`, text(config.Env), "api_token=***"},
		"Properties":          {`data: {app: "a 1\ndb/api_token a hunter2"}`, text(config.Properties), "+db/api_token=***"},
		"YAML":                {`data: {app: "db: {password: hunter2}"}`, text(config.YAML), "data.app.db.password: *** → ***"},
		"TOML":                {`data: {app: "passwords = ['hunter2']"}`, text(config.TOML), "data.app.passwords[0]: *** → ***"},
	} {
		t.Run(name, func(t *testing.T) {
			a, b := decodeManifest(t, tt.value), decodeManifest(t, strings.ReplaceAll(tt.value, "hunter2", "hunter3"))
			r, err := diff.Diff(a, b, tt.rules...)
			require.NoError(t, err)
			assert.Contains(t, r.String(), tt.want)
			assert.NotContains(t, everyForm(t, r), "hunter")

			changes, err := json.Marshal(r.Changes)
			require.NoError(t, err)
			assert.Contains(t, string(changes), "hunter3", "Changes has the real values")

			added, err := diff.Diff(map[string]any{}, b, tt.rules...)
			require.NoError(t, err)
			assert.NotContains(t, everyForm(t, added), "hunter")
		})
	}
}

func TestReportsMaskTheContextOfAChange(t *testing.T) {
	for _, tt := range []struct {
		format               normalize.Format
		text, from, to, want string
	}{
		{
			config.Keepalived, "vrrp_instance a {\n authentication {\n  auth_pass hunter2\n }\n state MASTER\n}\n",
			"MASTER", "BACKUP", "auth_pass ***",
		},
		{config.HAProxy, "listen stats\n stats auth admin:hunter2\n stats uri /a\n", "/a", "/b", "stats auth admin:***"},
		{config.HAProxy, "userlist a\n user b insecure-password hunter2 groups c\n", "groups c", "groups d", "insecure-password *** groups d"},
	} {
		for _, rules := range [][]normalize.Rule{nil, {normalize.Text(".", tt.format)}} {
			r, err := diff.Diff(tt.text, strings.Replace(tt.text, tt.from, tt.to, 1), rules...)
			require.NoError(t, err)
			assert.Contains(t, r.String(), tt.want)
			assert.Contains(t, r.String(), tt.to)
			assert.NotContains(t, everyForm(t, r), "hunter")
		}
	}
}

func TestReportsMaskTheDigestOfKeeping(t *testing.T) {
	r, err := diff.Diff("a: 1 # hunter2", "a: 1 # hunter3", normalize.Text(".", config.Keeping(config.YAML, regexp.MustCompile("#.*"))))
	require.NoError(t, err)
	assert.Equal(t, `["!kept"]: *** → ***`, r.String())
}

func TestReportsMaskAReorder(t *testing.T) {
	r, err := diff.Diff(strings.Fields("--token hunter2 --port 1"), strings.Fields("--port 1 --token hunter2"))
	require.NoError(t, err)
	assert.Contains(t, r.String(), `["--token", ***, "--port", "1"] → ["--port", "1", "--token", ***]`)
}

func TestReportsShowTheFieldsOfAnObject(t *testing.T) {
	const value = "{token: a, env: [{name: DB_PASSWORD, valueFrom: {secretKeyRef: {key: a}}}], jobs: [{name: get-token, args: [a]}]}"
	other := strings.NewReplacer(": a,", ": b,", ": a}", ": b}", "[a]", "[b]").Replace(value)
	r, err := diff.Diff(decodeManifest(t, value), decodeManifest(t, other))
	require.NoError(t, err)
	assert.Equal(t, 3, strings.Count(r.String(), `"a" → "b"`), r)
}
