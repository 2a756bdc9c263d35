package difftest_test

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

func file(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

func content(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

type site struct {
	Name  string    `json:"name"`
	Hosts []string  `json:"hosts,omitempty" steady:"unordered"`
	Key   string    `json:"key,omitempty" steady:"secret"`
	Since time.Time `json:"since,omitzero"`
}

func TestGolden(t *testing.T) {
	shop := site{Name: "shop", Hosts: []string{"a", "b"}}
	for name, c := range map[string]struct {
		file, text string
		got        any
		verdict
	}{
		"YAML":            {"a.yaml", "# a comment\nhosts: [b, a]\nname: shop\n", shop, verdict{}},
		"JSON":            {"a.JSON", `{"hosts": ["b", "a"], "name": "shop"}`, &shop, verdict{}},
		"documents":       {"a.yml", "---\nname: a\n---\nname: b\n---\n", []site{{Name: "a"}, {Name: "b"}}, verdict{}},
		"another zone":    {"a.yaml", "name: ''\nsince: 1970-01-01T02:00:00+02:00", site{Since: time.Unix(0, 0)}, verdict{}},
		"defaults":        {"a.yaml", "metadata: {name: web}\napiVersion: v1\nkind: Service\nspec: {}", service(object{"type": "ClusterIP"}), verdict{}},
		"private fields":  {"a.yaml", "timeout: 60s\nbackends: [{host: a, port: 1}]", balancer{backends: []backend{{"a", 1}}, timeout: time.Minute}, verdict{}},
		"a change":        {"a.yaml", "name: blog\nhosts: [a, b]", shop, says(`name: "blog" → "shop"`, "a.yaml (file → got)", "STEADY_UPDATE=1")},
		"an unknown key":  {"a.yaml", "name: shop\nhosts: [a, b]\nhots: []\nkye: hunter2", shop, verdict{[]string{"lacks: hots, kye"}, []string{"hunter2"}}},
		"deep in a list":  {"a.yaml", "- name: a\n- nick:", []site{{Name: "a"}}, says("[1].nick")},
		"a secret":        {"a.yaml", "name: a\nkey: hunter2", site{Name: "a"}, verdict{[]string{"key: removed ***"}, []string{"hunter2"}}},
		"a nil list":      {"a.yaml", "- key: hunter2", []site(nil), verdict{[]string{"removed"}, []string{"hunter2"}}},
		"a nil pointer":   {"a.yaml", "key: hunter2", (*site)(nil), verdict{[]string{"got is nil"}, []string{"hunter2"}}},
		"YAML syntax":     {"a.yaml", "name: a\n\nkey: hunter2: b\n", shop, verdict{[]string{"a.yaml: ", "line 3"}, []string{"hunter2"}}},
		"JSON syntax":     {"a.json", "{\n\"name\": 1,\n}", shop, says("a.json: ", "line 3")},
		"other extension": {"a.txt", "", shop, says("must end in .yaml")},
		"a cycle":         {"a.json", "{}", cyclic(), says("a cycle")},
	} {
		t.Run(name, func(t *testing.T) {
			path := file(t, c.file, c.text)
			c.check(t, func(t assert.TestingT) bool { return difftest.Golden(t, path, c.got) })
			assert.Equal(t, c.text, content(t, path))
		})
	}
	missing := filepath.Join(t.TempDir(), "new.yaml")
	says("new.yaml does not exist", "STEADY_UPDATE=1").check(t, func(t assert.TestingT) bool { return difftest.Golden(t, missing, shop) })
	assert.NoFileExists(t, missing)
}

func TestGoldenReadsAFileHoweverItWasSaved(t *testing.T) {
	wide := func(text string, high int) string {
		var out []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + text)) {
			var pair [2]byte
			pair[high], pair[1-high] = byte(unit>>8), byte(unit)
			out = append(out, pair[:]...)
		}
		return string(out)
	}
	for name, text := range map[string]string{"a.yaml": "text: |\n  é\n  b\n", "a.json": "{\n\"text\": \"é\\nb\\n\"\n}\n"} {
		crlf := strings.ReplaceAll(text, "\n", "\r\n")
		for _, saved := range []string{crlf, "\ufeff" + text, wide(crlf, 0), wide(crlf, 1), text + "\n\n", strings.TrimSuffix(text, "\n")} {
			difftest.Golden(t, file(t, name, saved), object{"text": "é\nb\n"})
		}
	}
}

func TestGoldenReadsBackWhatItWrites(t *testing.T) {
	type state struct {
		picker  any
		pickers []any
		groups  map[string][]string
		ports   map[int]*backend
		hook    func()
		ratio   float64
		level   password
		at      time.Time
		balancer
	}
	texts := list{"yes", "n", "null", "~", "1", "0x1", "1e3", "", " a", "a\n", "\ta\nb", "a\r\nb", "a \nb\n\n", "<<", "2001-01-01", "\x00", "\u0085", "\ufeff", "- a", "a: b", "\u00a0a"}
	keys := object{}
	for _, text := range texts {
		keys[text.(string)] = text
	}
	for name, got := range map[string]any{
		"nil": nil, "a string": "a", "an empty list": list{}, "texts": texts, "keys": keys,
		"numbers":  list{1.5, 1e21, int64(math.MaxInt64), uint64(math.MaxUint64), json.Number("1.0"), float32(0.1)},
		"a struct": site{"a", []string{"b"}, "hunter2", time.Unix(1, 5)},
		"raw JSON": struct{ raw json.RawMessage }{json.RawMessage(`{"a": null, "b": [], "c": {}}`)},
		"bytes":    object{"b": []byte{0, 255}},
		"Go values": state{
			picker: &roundRobin{}, pickers: list{leastConn{}, (*backend)(nil), 1, time.Second, object{"$type": "a"}},
			groups: map[string][]string{"admins": nil}, ports: map[int]*backend{80: nil}, hook: func() {}, ratio: math.NaN(),
			level: "hunter2", at: time.Unix(1, 5), balancer: balancer{timeout: time.Minute, err: errors.New("down")},
		},
	} {
		for _, extension := range []string{".yaml", ".json"} {
			t.Run(name+extension, func(t *testing.T) {
				path := filepath.Join(t.TempDir(), "new", "golden"+extension)
				t.Setenv("STEADY_UPDATE", "1")
				difftest.Golden(t, path, got)
				t.Setenv("STEADY_UPDATE", "")
				difftest.Golden(t, path, got)
				assert.False(t, difftest.Golden(new(recorder), path, object{"other": 1}))
			})
		}
	}
}

func TestGoldenUpdatesOnlyForAnotherMeaning(t *testing.T) {
	t.Setenv("STEADY_UPDATE", "1")
	const edited = "# by hand\nname: shop\nhosts: [b, a]\n"
	path := file(t, "a.yaml", edited)
	difftest.Golden(t, path, site{Name: "shop", Hosts: []string{"a", "b"}})
	assert.Equal(t, edited, content(t, path))

	difftest.Golden(t, path, site{"blog", []string{"b", "a"}, "hunter2", time.Now()}, normalize.Ignore("since"))
	const written = "hosts:\n  - b\n  - a\nkey: hunter2\nname: blog\n"
	assert.Equal(t, written, content(t, path))

	says("not written", "at name").check(t, func(t assert.TestingT) bool { return difftest.Golden(t, path, site{Name: "\xff"}) })
	says("rule Ignore").check(t, func(t assert.TestingT) bool { return difftest.Golden(t, path, 1, normalize.Ignore("[")) })
	assert.Equal(t, written, content(t, path))
}

// Only got's Go types can say what is secret in the file, and got may lack the value that would tell.
func TestGoldenMasksWhatGotCannotExplain(t *testing.T) {
	type state struct {
		login  any
		logins map[string]password
	}
	for name, c := range map[string]struct{ before, after any }{
		"a nil in an interface": {state{login: &tagged{"bob", "hunter2"}}, state{login: (*tagged)(nil)}},
		"a redacted entry":      {state{logins: map[string]password{"bob": "hunter2"}}, state{logins: map[string]password{}}},
		"a marshaler's item":    {[]renaming{{"bob", "hunter2"}}, []renaming{}},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.yaml")
			t.Setenv("STEADY_UPDATE", "1")
			difftest.Golden(t, path, c.before)
			t.Setenv("STEADY_UPDATE", "")
			require.Contains(t, content(t, path), "hunter2")
			verdict{[]string{"***"}, []string{"hunter2"}}.check(t, func(t assert.TestingT) bool { return difftest.Golden(t, path, c.after) })
		})
	}
}

func TestGoldenSeesAnotherDynamicType(t *testing.T) {
	type config struct{ picker any }
	path := file(t, "a.yaml", "picker: {$type: difftest_test.roundRobin, $value: {}}")
	difftest.Golden(t, path, config{roundRobin{}})
	says("picker: ", "roundRobin", "leastConn").check(t, func(t assert.TestingT) bool { return difftest.Golden(t, path, config{leastConn{}}) })
}
