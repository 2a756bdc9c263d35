package plugin

import (
	"bytes"
	"encoding/binary"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/condition"
)

func fullConfig(tb testing.TB) string {
	tb.Helper()
	data, err := os.ReadFile("testdata/full.json")
	require.NoError(tb, err)
	return string(data)
}

func load(t *testing.T, text string) *Monitor {
	t.Helper()
	m, err := Load(strings.NewReader(text))
	require.NoError(t, err)
	return m
}

func inUTF16(s string, order binary.AppendByteOrder) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestLoadAsPeopleSave(t *testing.T) {
	want := config{
		source: "storage-monitor", interval: time.Minute, timeout: 10 * time.Second,
		maxOutput: 120, concurrency: 2, updateMessages: true, skipInitialStatus: true,
		conditions: []condition.Definition{{
			Type: "DiskProblem", Problem: true, Reason: "DiskFine", UnknownReason: "DiskFine", Message: "Größe stimmt",
			Checks: []string{"DiskFull"}, AssumeHealthy: true,
		}},
		rules: []rule{
			{0, "DiskFull", "/opt/checks/disk", []string{"--mount", "/var/lib/données"}, 15 * time.Second, 3 * time.Second},
			{temporary, "SlowIO", `C:\checks\io.ps1`, []string{}, time.Minute, 10 * time.Second},
		},
	}
	plain := fullConfig(t)
	crlf := strings.ReplaceAll(plain, "\n", "\r\n")
	for name, text := range map[string]string{
		"plain":             plain,
		"Notepad":           "\uFEFF" + crlf,
		"PowerShell":        inUTF16("\uFEFF"+crlf, binary.LittleEndian),
		"big-endian":        inUTF16("\uFEFF"+plain, binary.BigEndian),
		"padded":            "\n\t " + plain + "\n\n",
		"capitals in a key": strings.Replace(plain, `"pluginConfig"`, `"PluginConfig"`, 1),
	} {
		assert.Equal(t, want, load(t, text).config, name)
	}
}

func TestDefaults(t *testing.T) {
	m := load(t, `{"plugin": "custom", "pluginConfig": null, "rules": [{"type": "temporary", "reason": "R", "path": "p", "timeout": null}]}`)
	assert.Equal(t, config{
		interval: 30 * time.Second, timeout: 5 * time.Second, maxOutput: 80, concurrency: 3,
		rules: []rule{{temporary, "R", "p", []string{}, 30 * time.Second, 5 * time.Second}},
	}, m.config)
}

func TestLoadRefuses(t *testing.T) {
	full := fullConfig(t)
	for _, tt := range []struct{ old, new, want string }{
		{`"custom"`, `"kmsg"`, `plugin: plugin: want "custom", got "kmsg"`},
		{`"concurrency": 2`, `"concurrency": 0`, `pluginConfig.concurrency: want at least 1, got 0`},
		{`"concurrency": 2`, `"concurrency": "2"`, `pluginConfig.concurrency: want a whole number, got the string "2"`},
		{`120`, `-1`, `pluginConfig.max_output_length: want at least 0, got -1`},
		{`120`, `1.5`, `pluginConfig.max_output_length: want a whole number, got 1.5`},
		{`"1m"`, `60`, `pluginConfig.invoke_interval: want a positive duration such as "30s", got 60`},
		{`"1m"`, `"60"`, `pluginConfig.invoke_interval: want a positive duration such as "30s", got "60"`},
		{`"15s"`, `"0s"`, `rules[0].invoke_interval: want a positive duration`},
		{`"3s"`, `"11s"`, `rules[0].timeout: 11s is longer than pluginConfig.timeout, 10s`},
		{`false`, `"no"`, `metricsReporting: want true or false`},
		{`"storage-monitor"`, `{}`, `source: want a string, got an object`},
		{`"type": "DiskProblem"`, `"type": "Disk Problem"`, `conditions[0].type: "Disk Problem" is not a valid condition type`},
		{`"DiskFine"`, `"disk\u001b"`, `conditions[0].reason: "disk\x1b" is not a valid reason`},
		{`stimmt"}`, `stimmt"}, {"type": "DiskProblem", "reason": "R"}`, `conditions[1].type: "DiskProblem" is listed twice`},
		{`stimmt"}`, `stimmt"}, null`, `conditions[1]: want an object, got null`},
		{`"permanent"`, `"Permanent"`, `rules[0].type: want "permanent" or "temporary", got "Permanent"`},
		{`"condition": "DiskProblem"`, `"condition": "Disk"`, `rules[0].condition: a permanent rule must name a type listed under conditions, got "Disk"`},
		{`"DiskFull"`, `"DiskFine"`, `rules[0].reason: "DiskFine" is also the reason when DiskProblem is healthy; give the rule one that names the problem`},
		{`"DiskFull"`, `"disk full"`, `rules[0].reason: "disk full" is not a valid reason`},
		{`"SlowIO"`, `""`, `rules[1].reason: missing or empty`},
		{`"path": "/opt`, `"script": "/opt`, `rules[0].path: missing or empty`},
		{`"--mount"`, `null`, `rules[0].args[0]: want a string, got null`},
		{`["--mount", "/var/lib/données"]`, `"--mount /"`, `rules[0].args: want an array, got the string "--mount /"`},
		{`"--mount",`, strings.Repeat(`"a",`, 1000), `rules[0].args: 1001 items are more than the limit of 1000`},
		{`C:\\checks\\io`, `C:\tools\net`, `rules[1].path: "C:\tools\net.ps1" holds a control character; write each backslash as \\`},
		{`C:\\checks`, `C:\checks`, `line 26, column 58: an escape is invalid; write each backslash as \\`},
		{`"15s"`, `"15s",`, `line 25, column 5: JSON allows no comma after the last item`},
		{`"source"`, `// ours` + "\n" + `"source"`, `line 11, column 3: JSON has no comments`},
		{`"custom"`, `“custom”`, `JSON needs straight double quotes`},
		{` "custom"`, "\u00a0\"custom\"", `line 2, column 12: expected a value, found a no-break space (U+00A0)`},
		{`ö`, "\xf6", `line 14, column 65: byte 0xf6 is not UTF-8`},
		{full, inUTF16(full, binary.LittleEndian), `UTF-16 without a byte order mark`},
		{full, inUTF16("\uFEFF"+full, binary.LittleEndian) + "\x00\xd8", `line 29, column 1: the UTF-16 text holds half a character`},
		{full, full + full, `line 29, column 1: expected the end of the text`},
		{full, full[:40], `line 3, column 17: the text ends before its value does`},
		{full, "[" + full + "]", `want a JSON object, got an array`},
		{full, "\uFEFF\r\n", `the configuration is empty`},
		{full, strings.Repeat("[", 100_000), `more than 1000 levels of nesting`},
		{full, full + strings.Repeat(" ", 1<<20), `larger than the limit of 1048576 bytes`},
	} {
		require.Contains(t, full, tt.old)
		_, err := Load(strings.NewReader(strings.Replace(full, tt.old, tt.new, 1)))
		assert.ErrorContains(t, err, tt.want)
	}

	_, err := Load(iotest.ErrReader(io.ErrClosedPipe))
	assert.ErrorIs(t, err, io.ErrClosedPipe)
	_, err = Load(nil)
	assert.ErrorContains(t, err, "nil")
}

func TestWarnings(t *testing.T) {
	assert.Equal(t, []string{
		`source: repeated key; the last one is used`,
		`pluginConfig.max_output_length: Kubernetes allows only 32768 bytes, so messages are cut there`,
		`pluginConfig.invokeInterval: unknown key`,
		`conditions[0].status: unknown key`,
		`rules[0].pattern: unknown key`,
		`rules[0].condition: ignored, since the rule is temporary`,
		`"a\nb": unknown key`,
		`conditions[0]: no permanent rule names "T", so it is never checked`,
	}, load(t, `{
		"plugin": "custom", "source": "a", "source": "b", "a\nb": 1,
		"pluginConfig": {"invokeInterval": "1s", "max_output_length": 50000},
		"conditions": [{"type": "T", "reason": "Idle", "status": "True"}],
		"rules": [{"type": "temporary", "condition": "T", "reason": "R", "path": "p", "pattern": ""}]
	}`).Warnings())
	assert.Equal(t, []string{"rules: there are none, so nothing is checked"}, load(t, `{"plugin": "custom"}`).Warnings())
}

func TestUnknownKeyMayNestAsDeepAsEncodingJSON(t *testing.T) {
	deep := strings.Repeat("[", 9_999) + strings.Repeat("]", 9_999)
	assert.Contains(t, load(t, `{"plugin": "custom", "x": `+deep+`}`).Warnings(), "x: unknown key")
}

func FuzzLoad(f *testing.F) {
	f.Add([]byte(fullConfig(f)))
	f.Add([]byte(`{"plugin": "custom", "\u001b": [], "conditions": [{"type": "T", "reason": "R"}]}`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Load(bytes.NewReader(data))
		if err != nil {
			require.False(t, strings.ContainsFunc(err.Error(), unicode.IsControl), "%q", err)
			return
		}
		require.False(t, strings.ContainsFunc(strings.Join(m.Warnings(), " "), unicode.IsControl))
		for i := range m.config.rules {
			_, err := m.Observe(i, 1, "output")
			require.NoError(t, err)
		}
	})
}
