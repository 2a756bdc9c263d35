package difftest_test

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

type tagged struct {
	User string `json:"user"`
	Key  string `json:"key" steady:"secret"`
}

// renaming, joining and refusing have a secret field behind a marshaler.
type (
	renaming tagged
	joining  tagged
	refusing tagged
)

func (r renaming) MarshalJSON() ([]byte, error) { return json.Marshal(object{"auth": list{r.Key}}) }
func (j joining) MarshalText() ([]byte, error)  { return []byte(j.User + ":" + j.Key), nil }
func (r refusing) MarshalJSON() ([]byte, error) { return nil, errors.New("bad key " + r.Key) }

type taggedError tagged

func (e *taggedError) Error() string { return "refused " + e.Key }

// typedSecret has the fields by which a corev1.Secret is known. It has no kind and no type.
type typedSecret struct {
	Data       map[string][]byte `json:"data,omitempty"`
	StringData map[string]string `json:"stringData,omitempty"`
}

type redacting struct{ user, key string }

func (r redacting) MarshalJSON() ([]byte, error) { return json.Marshal(object{"user": r.user}) }

// envelope marshals as what it holds.
type envelope struct{ content any }

func (e envelope) MarshalJSON() ([]byte, error) { return json.Marshal(e.content) }

type holder[T any] struct {
	V T `json:"v"`
}

// A marking is one way to say that a text is secret.
type marking struct {
	plant    func(secret string) any
	rules    func(at string) rules
	byFields bool // only GoFields reads it, or knows it for a secret
}

func inText(format normalize.Format, layout, below string) marking {
	return marking{
		plant: func(s string) any { return object{"text": strings.ReplaceAll(layout, "%s", s)} },
		rules: func(at string) rules {
			if below == "" {
				return rules{normalize.Text(at+".text", format)}
			}
			return rules{normalize.Text(at+".text", format), normalize.Secret(at + ".text." + below)}
		},
	}
}

const manifest = "apiVersion: v1\nkind: Secret\ndata:\n  k: %s\n"

var markings = map[string]marking{
	"a rule":           {plant: func(s string) any { return object{"key": list{s}} }, rules: func(at string) rules { return rules{normalize.Secret(at + ".key")} }},
	"a tag":            {plant: func(s string) any { return tagged{"bob", s} }},
	"a marshaler":      {plant: func(s string) any { return renaming{"bob", s} }},
	"a text marshaler": {plant: func(s string) any { return &joining{"bob", s} }},
	"a failing one":    {plant: func(s string) any { return refusing{"bob", s} }},
	"a Secret":         {plant: func(s string) any { return secret("stringData", s) }},
	"a typed Secret":   {plant: func(s string) any { return &typedSecret{Data: map[string][]byte{"k": []byte(s)}} }},
	"an annotation":    {plant: func(s string) any { return object{"kubectl.kubernetes.io/last-applied-configuration": s} }},

	"a manifest":        inText(config.YAML, manifest, ""),
	"a broken manifest": inText(config.YAML, manifest+"\t[", ""),
	"in YAML":           inText(config.YAML, "db: {password: %s}", "db.password"),
	"in broken YAML":    inText(config.YAML, "db: {password: %s", "db.password"),
	"a merge":           inText(config.YAML, "db:\n  <<: {password: %s}", "db.password"),
	"an alias":          inText(config.YAML, "base: &p %s\ndb: {password: *p}", "db.password"),
	"a repeated key":    inText(config.JSON, `{"db": {"password": "%s"}, "db": {}}`, "db.password"),
	"in Env":            inText(config.Env, "A=1\nPASSWORD=%s\n", "PASSWORD"),
	"at any depth":      inText(config.Env, "A=1\nPASSWORD=%s\n", "**.PASS*"),
	"in INI":            inText(config.INI, "[db]\npassword=%s\n", "db.password"),
	"in Properties":     inText(config.Properties, "password=%s\n", "password"),

	"a hidden field":     {plant: func(s string) any { return session{"bob", s} }, byFields: true},
	"a URL":              {plant: func(s string) any { return &url.URL{Host: "db", User: url.UserPassword("bob", s)} }, byFields: true},
	"a URL as a key":     {plant: func(s string) any { return map[url.Userinfo]int{*url.UserPassword("bob", s): 1} }, byFields: true},
	"a URL in an error":  {plant: func(s string) any { return errors.New("parse db://bob:" + s + "@db:x") }, byFields: true},
	"a redacted string":  {plant: func(s string) any { return password(s) }, byFields: true},
	"a redacted field":   {plant: func(s string) any { return redacting{"bob", s} }, byFields: true},
	"a redacted key":     {plant: func(s string) any { return map[redacting]int{{"bob", s}: 1} }, byFields: true},
	"a tag within a key": {plant: func(s string) any { return map[tagged]int{{"bob", s}: 1} }, byFields: true},
	"a tagged error":     {plant: func(s string) any { return &taggedError{"bob", s} }, byFields: true},
}

// holdings are the ways to hold a value, each with the step that leads to it.
var holdings = []struct {
	hold func(any) any
	step string
}{
	{func(x any) any { return object{"m": x} }, ".m"},
	{func(x any) any { return list{x} }, "[*]"},
	{func(x any) any { return list{object{"other": 1}, x} }, "[*]"},
	{func(x any) any { return holder[any]{x} }, ".v"},
	{func(x any) any { return &holder[[]any]{list{x}} }, ".v[*]"},
	{func(x any) any { return map[int]any{7: x} }, `["7"]`},
	{func(x any) any { return envelope{x} }, ""},
}

// outputs returns all that Steady says about two values.
func outputs(t *testing.T, a, b any, r rules) string {
	t.Helper()
	var out bytes.Buffer
	say := func(report diff.Report, err error) {
		fmt.Fprintln(&out, report.String(), report.Summary(), err)
		fmt.Fprintf(&out, "%#v\n", report)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "report", report)
	}
	say(diff.Diff(a, b, r...))
	say(diff.Drift(a, b, diff.Writer{}, r...))
	say(diff.Drift(a, b, diff.Writer{Apply: true, Previous: b}, r...))
	_, errEqual := diff.Equal(a, b, r...)
	_, errHash := normalize.Hash(a, r...)
	_, errNormalize := normalize.Normalize(a, r...)
	fmt.Fprintln(&out, errEqual, errHash, errNormalize, difftest.Match(a, r...).FailureMessage(b))
	fmt.Fprintf(&out, "%#v\n", difftest.Match(a, r...))

	var l logging
	difftest.Equal(&l, a, b, r...)
	difftest.Contains(&l, a, b, r...)
	difftest.NoDrift(&l, a, b, diff.Writer{}, r...)
	return out.String() + l.String() + l.log.String()
}

func TestNoOutputShowsASecret(t *testing.T) {
	const first, second = "hunter2hunter", "swordfishsword"
	random := rand.New(rand.NewPCG(5, 6))
	for _, name := range slices.Sorted(maps.Keys(markings)) {
		m := markings[name]
		for round := range 3 * len(holdings) {
			// Each holding by itself, and then two at random.
			chosen := []int{round}
			if round >= len(holdings) {
				chosen = []int{random.IntN(len(holdings)), random.IntN(len(holdings))}
			}
			byFields := m.byFields || random.IntN(3) == 0
			at := ""
			for _, h := range chosen {
				if at = holdings[h].step + at; holdings[h].step == "" && byFields {
					at = ".content" + at
				}
			}
			hold := func(x any) any {
				for _, h := range chosen {
					x = holdings[h].hold(x)
				}
				return object{"at": x}
			}
			var r rules
			if m.rules != nil {
				r = m.rules("at" + at)
				if byFields { // Drift and Hash still go by JSON
					r = append(r, m.rules("at"+strings.ReplaceAll(at, ".content", ""))...)
				}
			}
			if byFields {
				r = append(r, normalize.GoFields())
			}
			if random.IntN(2) == 0 {
				r = append(r, normalize.AnyOrder())
			}

			a, b := hold(m.plant(first)), hold(m.plant(second))
			said := outputs(t, a, b, r)
			for _, other := range []any{object{}, hold(1), hold(object{})} {
				said += outputs(t, a, other, r) + outputs(t, other, a, r)
			}
			var l logging
			difftest.Stable(&l, list{a, b}, func(in list) any { return in[0] }, r...)
			path := filepath.Join(t.TempDir(), "a.yaml")
			t.Setenv("STEADY_UPDATE", "1")
			difftest.Golden(&l, path, a, r...)
			t.Setenv("STEADY_UPDATE", "")
			require.False(t, difftest.Golden(&l, path, b, r...), name)
			said += l.String() + l.log.String()

			for line := range strings.Lines(said) {
				for _, word := range []string{first[:6], second[:6]} {
					if strings.Contains(line, word) || strings.Contains(line, base64.StdEncoding.EncodeToString([]byte(word))) {
						t.Fatalf("%s, held by %v, by fields %v: %s", name, chosen, byFields, line)
					}
				}
			}
		}
	}
}

func TestOnlyWhatMayHoldASecretIsMasked(t *testing.T) {
	r := rules{normalize.Text("*", config.Env), normalize.Secret("**.PASSWORD")}
	report, err := diff.Diff(object{"a": "A=1", "b": "PASSWORD=1"}, object{"a": "A=2", "b": "PASSWORD=2"}, r...)
	require.NoError(t, err)
	assert.Equal(t, "a: \"A=1\\n\" → \"A=2\\n\"\nb: *** → ***", report.String())
}

func TestAManifestIsMaskedBesideItsDamagedCopy(t *testing.T) {
	whole, damaged := fmt.Sprintf(manifest, "hunter2"), "kind: [Secre\ndata:\n  k: hunter2\n"
	r := rules{normalize.Text("text", config.YAML)}
	assert.NotContains(t, outputs(t, object{"text": whole}, object{"text": damaged}, r), "hunter2")
}
