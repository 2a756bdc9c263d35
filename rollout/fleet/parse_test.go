package fleet_test

import (
	"encoding/binary"
	"encoding/json"
	"os"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/rollout/fleet"
)

func parseToJSON(t *testing.T, text string) string {
	t.Helper()
	s, err := fleet.Parse([]byte(text))
	require.NoError(t, err, "%q", text)
	data, err := json.Marshal(s)
	require.NoError(t, err)
	return string(data)
}

func inUTF16(order binary.AppendByteOrder, text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		data = order.AppendUint16(data, unit)
	}
	return string(data)
}

func TestParseReadsAFileHoweverItWasSaved(t *testing.T) {
	data, err := os.ReadFile("testdata/fleet.yaml")
	require.NoError(t, err)
	text := string(data)
	windows := strings.ReplaceAll(text, "\n", "\r\n")
	const want = `{"maxUnavailable":"10%","maxUnavailablePartitions":0,"autoPartitionSize":"25%",` +
		`"autoPartitionThreshold":100,"maxNew":20,"partitions":[{"name":"canary","maxUnavailable":1,"clusterName":"edge-0"},` +
		`{"name":"shops","clusterSelector":{"matchLabels":{"ring":"1"}},"clusterGroup":"shops","clusterGroupSelector":` +
		`{"matchExpressions":[{"key":"region","operator":"In","values":["eu","us"]}]}},{"name":"everyone","clusterSelector":{}}]}`
	for _, saved := range []string{
		text, windows, "\ufeff" + windows, "---\n" + text + "...\n", text + "---\nrolloutStrategy: {}\n",
		inUTF16(binary.LittleEndian, "\ufeff"+windows), inUTF16(binary.BigEndian, "\ufeff"+text),
		`{"rolloutStrategy":` + want + `}`,
	} {
		assert.Equal(t, want, parseToJSON(t, saved))
	}
}

func TestParse(t *testing.T) {
	const labels = "rolloutStrategy: {partitions: [{clusterSelector: {matchLabels: "
	for text, want := range map[string]string{
		"":                 `{}`,
		"# nothing yet\n":  `{}`,
		"---\n":            `{}`,
		"namespace: a":     `{}`,
		"rolloutStrategy:": `{}`,
		"rolloutStrategy: {maxNew: ~, maxUnavailable: ~, unknown: [1]}":        `{}`,
		"rolloutstrategy: {MaxNew: 1, maxNew: 2}":                              `{"maxNew":2}`,
		"rolloutStrategy: {maxUnavailable: '3', maxNew: 2.0}":                  `{"maxUnavailable":"3","maxNew":2}`,
		"rolloutStrategy: {partitions: [{name: 1, clusterSelector: }]}":        `{"partitions":[{"name":"1"}]}`,
		"a: &a {maxNew: 1}\nrolloutStrategy: *a":                               `{"maxNew":1}`,
		"a: &a {maxNew: 1}\nrolloutStrategy: {maxNew: 2, <<: *a}":              `{"maxNew":2}`,
		"rolloutStrategy: {<<: [{maxNew: 1}, {maxNew: 2, maxUnavailable: 3}]}": `{"maxUnavailable":3,"maxNew":1}`,
		labels + "{a: 0, b: true, c: 'no', d: 1.5, e: , f: 2024-01-01}}}]}": `{"partitions":[{"clusterSelector":` +
			`{"matchLabels":{"a":"0","b":"true","c":"no","d":"1.5","e":"","f":"2024-01-01"}}}]}`,
	} {
		assert.Equal(t, want, parseToJSON(t, text), text)
	}
}

func TestAliasesOutsideTheStrategyAreFree(t *testing.T) {
	helm := "helm: {a: &a " + strings.Repeat("x", 1<<20) + ", b: [" + strings.Repeat("*a,", 100) + "]}\n"
	assert.Equal(t, `{"maxNew":1}`, parseToJSON(t, helm+"rolloutStrategy: {maxNew: 1}"))
}

func TestParseErrors(t *testing.T) {
	const partition = "rolloutStrategy:\n  partitions:\n  - "
	bomb := "v: &v [" + strings.Repeat("a,", 100) + "]\ne: &e {values: *v}\ns: &s {matchExpressions: [" +
		strings.Repeat("*e,", 100) + "]}\np: &p {clusterSelector: *s}\nrolloutStrategy: {partitions: [" + strings.Repeat("*p,", 100) + "]}"
	for text, want := range map[string]string{
		"- a":                                      `line 1: the file: expected a mapping, found a list`,
		"rolloutStrategy:\n\tmaxNew: 1":            `line 2 is indented with a tab`,
		"a: 1\nb:\u00a01\nc: 1":                    `line 2 holds a no-break space`,
		"```yaml\na: 1\n```":                       `line 1 is a Markdown fence`,
		"a: [":                                     `fleet: line 1: did not find expected node content`,
		"rolloutStrategy: fast":                    `line 1: rolloutStrategy: expected a mapping, found "fast"`,
		"rolloutStrategy:\n  maxNew: '5'":          `line 2: rolloutStrategy.maxNew: expected an integer, found "5"`,
		"rolloutStrategy: {maxUnavailable: 0.1}":   `maxUnavailable: expected an integer or a percentage, found "0.1"`,
		"rolloutStrategy: {maxUnavailable: 1e10}":  `maxUnavailable: expected an integer or a percentage, found "1e10"`,
		"rolloutStrategy: {partitions: {name: a}}": `partitions: expected a list, found a mapping`,
		partition + "name: [a]":                    `line 3: rolloutStrategy.partitions[0].name: expected a string, found a list`,
		partition + "clusterGroup: no":             `clusterGroup: no is not a string in YAML 1.1, which Fleet reads; put it in quotes`,
		partition + "clusterName: 010":             `clusterName: 010 is not a string`,
		partition + "clusterName: 1.10":            `clusterName: 1.10 is not a string`,
		partition + "clusterName: True":            `clusterName: True is not a string`,
		"rolloutStrategy: &a {<<: *a}":             `form a cycle`,
		bomb:                                       `the strategy expands to over 16 MiB`,
		"a\x00:\x00":                               `line 1, column 2: found a NUL byte, as in UTF-16 without a byte order mark; save the file as UTF-8`,
		"\xff\xfea\x00\x3d\xd8":                    `line 1, column 2: the UTF-16 text holds half a character`,
		"rolloutStrategy: &a {<<: [" + strings.Repeat("*a,", 5000) + "]}": `the strategy expands to over 16 MiB`,
		strings.Repeat("#", 4<<20+1):                                      `over the limit`,
	} {
		_, err := fleet.Parse([]byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestParseAgreesWithJSON(t *testing.T) {
	for _, sc := range scenarios(t) {
		text := string(sc.Strategy)
		assert.JSONEq(t, text, parseToJSON(t, "rolloutStrategy: "+text))
		parsed, err := fleet.Parse([]byte("rolloutStrategy: " + text))
		require.NoError(t, err)
		assert.Equal(t, strategy(t, text), parsed)
	}
}

func TestUnmarshalLeavesCopiesAlone(t *testing.T) {
	s := strategy(t, `{"maxNew": 1}`)
	clone := s
	require.NoError(t, json.Unmarshal([]byte(`{"maxNew": 2}`), &s))
	assert.Equal(t, strategy(t, `{"maxNew": 1}`), clone)
	assert.ErrorContains(t, json.Unmarshal([]byte(`{"maxUnavailable": 1.5}`), &s), "maxUnavailable")
}

func FuzzParse(f *testing.F) {
	data, err := os.ReadFile("testdata/fleet.yaml")
	require.NoError(f, err)
	f.Add(data)
	f.Add([]byte("a: &a {maxUnavailable: 1}\nrolloutStrategy: {<<: [*a], autoPartitionThreshold: 1, autoPartitionSize: 1e2%}"))
	targets := []fleet.Target{{Name: "edge-0"}, {Name: "edge-1", Assigned: "old", Applied: "old", Ready: true}}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := fleet.Parse(data)
		if err != nil {
			return
		}
		if r, err := fleet.Decide(s, "new", targets); err == nil {
			require.NotContains(t, r.Explain("edge-0")+r.Explain("edge-1"), "\n")
		}
	})
}
