package config_test

import (
	"encoding/json"
	"encoding/pem"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/steady/steady/normalize/config"
)

var errorShape = regexp.MustCompile(`^config: ([a-z]+: line [1-9]\d*, column|yaml: line) [1-9]\d*: [ -~]+$`)

// fuzz checks the laws of every format, and gives check each text that parses with its result.
func fuzz(f *testing.F, format string, check func(t *testing.T, text string, result any)) {
	f.Helper()
	for _, text := range texts(f, format) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := formats[format](text)
		if err != nil {
			require.Nil(t, result)
			require.True(t, errorShape.MatchString(err.Error()), err)
			return
		}
		if canonical, ok := result.(string); ok {
			require.Equal(t, canonical, read(t, format, canonical), "canonical text must be its own")
		}
		check(t, text, result)
	})
}

// keepsLetters checks that a text without comments or escapes loses and gains no letter or digit.
func keepsLetters(special string) func(*testing.T, string, any) {
	count := func(s string) (counts [128]int) {
		for _, c := range []byte(s) {
			if c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' {
				counts[c]++
			}
		}
		return counts
	}
	return func(t *testing.T, text string, result any) {
		t.Helper()
		if canonical := result.(string); !strings.ContainsAny(text+canonical, special) {
			require.Equal(t, count(text), count(canonical))
		}
	}
}

func FuzzNginx(f *testing.F)      { fuzz(f, "nginx", keepsLetters(`#\`)) }
func FuzzKeepalived(f *testing.F) { fuzz(f, "keepalived", keepsLetters("#!")) }
func FuzzHAProxy(f *testing.F)    { fuzz(f, "haproxy", keepsLetters(`#\`)) }
func FuzzINI(f *testing.F)        { fuzz(f, "ini", keepsLetters("#;")) }
func FuzzProperties(f *testing.F) { fuzz(f, "properties", keepsLetters(`#!\`)) }
func FuzzEnv(f *testing.F)        { fuzz(f, "env", keepsLetters("#")) }
func FuzzLines(f *testing.F)      { fuzz(f, "lines", keepsLetters("")) }

func FuzzCertificates(f *testing.F) {
	fuzz(f, "certificates", func(t *testing.T, text string, result any) {
		t.Helper()
		require.Equal(t, trusted(text), trusted(result.(string)))
	})
}

// trusted returns the certificates that Go finds in a bundle.
func trusted(bundle string) map[string]bool {
	found := map[string]bool{}
	for block, rest := pem.Decode([]byte(bundle)); block != nil; block, rest = pem.Decode(rest) {
		found[string(block.Bytes)] = true
	}
	return found
}

// Canonical text has the items of the text, whatever the separator.
func FuzzSet(f *testing.F) {
	f.Add("b,a,,a", ",")
	f.Add("b--+-", "--")
	f.Fuzz(func(t *testing.T, text, separator string) {
		result, err := config.Set(separator)(text)
		if separator == "" {
			require.Error(t, err)
			return
		}
		require.NoError(t, err)
		require.ElementsMatch(t, strings.Split(text, separator), strings.Split(result.(string), separator))
		again, err := config.Set(separator)(result.(string))
		require.NoError(t, err)
		require.Equal(t, result, again)
	})
}

var beginLine = regexp.MustCompile("(?m)^\ufeff?-----BEGIN ")

func FuzzPEM(f *testing.F) {
	fuzz(f, "pem", func(t *testing.T, text string, result any) {
		t.Helper()
		require.Equal(t, len(beginLine.FindAllString(text, -1)), len(beginLine.FindAllString(result.(string), -1)))
	})
}

// Without markers, the tree is what encoding/json decodes.
func FuzzJSON(f *testing.F) {
	fuzz(f, "json", func(t *testing.T, text string, result any) {
		t.Helper()
		if !requirePlain(t, result) {
			return
		}
		decoder := json.NewDecoder(strings.NewReader(text))
		decoder.UseNumber()
		var want any
		require.NoError(t, decoder.Decode(&want))
		if quoted, ok := result.(string); ok {
			require.NoError(t, json.Unmarshal([]byte(quoted), &result))
		}
		require.Equal(t, want, result)
	})
}

// Without markers, the tree's JSON is read back to the same tree, if it is YAML at all.
func FuzzYAML(f *testing.F) {
	fuzz(f, "yaml", func(t *testing.T, _ string, result any) {
		t.Helper()
		if _, isText := result.(string); !requirePlain(t, result) || isText {
			return
		}
		data, err := json.Marshal(result)
		require.NoError(t, err)
		if again, err := formats["yaml"](string(data)); err == nil && !strings.ContainsRune(string(data), '\u0085') {
			require.Equal(t, result, again)
		}
	})
}

// requirePlain checks that v holds only plain JSON values, and reports whether it is free of markers.
func requirePlain(t *testing.T, v any) (unmarked bool) {
	t.Helper()
	unmarked = true
	switch v := v.(type) {
	case nil, bool:
	case string:
		require.True(t, utf8.ValidString(v), "%q", v)
	case json.Number:
		require.Regexp(t, jsonNumber, string(v))
	case []any:
		require.NotNil(t, v)
		for _, item := range v {
			unmarked = requirePlain(t, item) && unmarked
		}
	case map[string]any:
		for key, item := range v {
			requirePlain(t, key)
			unmarked = requirePlain(t, item) && unmarked && !strings.HasPrefix(key, "!")
		}
	default:
		t.Fatalf("a tree holds a %T", v)
	}
	return unmarked
}

var jsonNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?([eE][-+]?\d+)?$`)
