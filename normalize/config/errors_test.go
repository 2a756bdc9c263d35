package config_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// Messages are compared whole, which also shows that none quotes the text.
func TestErrors(t *testing.T) {
	const begin, end = "-----BEGIN KEY-----\n", "-----END KEY-----\n"
	tests := []struct {
		format, text string
		line, column int // the YAML library gives no column
		cause        string
	}{
		{"nginx", "a;\nhttp {\n  b;\n", 2, 6, "a block is never closed"},
		{"nginx", "a;\n  }", 2, 3, "a closing brace has no block to close"},
		{"nginx", "é 'hunter2;\n", 1, 3, "a quote is never closed"},
		{"nginx", `a "b"hunter2;`, 1, 6, "a space must follow a closing quote"},
		{"nginx", "a {\n  hunter2\n}", 2, 3, "a directive lacks its semicolon"},
		{"nginx", `a hunter2\`, 1, 1, "a directive lacks its semicolon"},
		{"nginx", "a;;", 1, 3, "a directive has no name"},
		{"nginx", "init_by_lua_block { -- }", 1, 19, "a Lua block is never closed"},
		{"nginx", "init_by_lua_block { [=[ ]] }", 1, 21, "a Lua long bracket is never closed"},
		{"nginx", "\ufeffa;", 1, 1, "a byte order mark is not allowed"},

		{"keepalived", "a {\n  b \"hunter2\n}", 2, 5, "a quote is not closed on its line"},
		{"keepalived", "a {\n  b { c }\n", 1, 3, "a block is never closed"},
		{"keepalived", "a { } }", 1, 7, "a closing brace has no block to close"},
		{"keepalived", "a { }\n{ }", 2, 1, "a block has no name"},
		{"keepalived", "a\rb", 1, 2, "a control character stands inside a line"},

		{"haproxy", "global\n  a 'hunter2\n", 2, 5, "a quote is not closed on its line"},
		{"haproxy", `a \xhunter2`, 1, 3, `two hexadecimal digits must follow \x`},
		{"haproxy", `a "b$"`, 1, 5, "a variable in double quotes has no name"},
		{"haproxy", `a "${hunter2"`, 1, 5, "the brace of a variable is not closed"},
		{"haproxy", "# a\rglobal\r", 1, 4, "a carriage return stands inside a line"},
		{"haproxy", "\ufeffglobal\n", 1, 1, "a byte order mark is not allowed"},

		{"json", "\ufeff{}", 1, 1, "a byte order mark is not allowed"},
		{"json", "", 1, 1, "the text ends before its value does"},
		{"json", "{\"a\":\n [1", 2, 4, "the text ends before its value does"},
		{"json", "{\"a\":\n hunter2}", 2, 2, "expected a value"},
		{"json", `{} h`, 1, 4, "expected the end of the text"},
		{"json", `[tru]`, 1, 2, "expected a value"},
		{"json", "[1,\n]", 2, 1, "JSON allows no comma after the last item"},
		{"json", "[1 // hunter2\n]", 1, 4, "JSON has no comments"},
		{"json", "[\"a\thunter2\"]", 1, 4, "a string holds a line break, a tab or another control character"},

		{"yaml", "a: 1\nb: 'hunter2\n", 2, 0, "a quote is never closed"},
		{"yaml", "a: 1\nb: hunter2: c\n", 2, 0, "mapping values are not allowed in this context"},
		{"yaml", "a: 1\nhunter2\nb: 1\n", 2, 0, "could not find expected ':'"},
		{"yaml", "a: 1\n---\nb: [1}\n", 3, 0, "did not find expected ',' or ']'"},
		{"yaml", "a: 1\nb: *hunter2\n", 2, 0, "an alias has no anchor in its document"},
		{"yaml", "a: 1\nb: \x1b\n", 2, 4, "a control character is not allowed"},
		{"yaml", "a: 1\nb: \xff\n", 2, 4, "the text is not UTF-8"},
		{"yaml", "#\n%TAG ! " + strings.Repeat("x", 250) + "\n---", 2, 1, "%TAG lines pass the limit of 256 bytes"},
		{"yaml", "a: 1\n\ufeffb: 1", 2, 1, "a byte order mark is allowed only at the start"},
		{"yaml", "a: !%C0%80 b", 1, 4, "a tag is not UTF-8"},
		{"yaml", "a: &a [*a]", 1, 8, "an alias stands inside its own anchor, so they form a cycle"},

		{"toml", "a = 1\nb = 'hunter2\n", 2, 13, "literal strings cannot have new lines"},
		{"toml", "a = 1\nb = hunter2\n", 2, 5, "unexpected character at start of value"},
		{"toml", "a = 1 hunter2\n", 1, 7, "expected newline"},
		{"toml", "a =\u00a01\n", 1, 4, "unexpected character at start of value, found a no-break space (U+00A0)"},
		{"toml", "a = “b”\n", 1, 5, "unexpected character at start of value; TOML needs straight quotes"},
		{"toml", "hunter2 = 1\nhunter2 = 2\n", 2, 1, "a key or a table is defined twice"},
		{"toml", "[a.b]\n[a]\n[a]\n", 3, 2, "a key or a table is defined twice"},
		{"toml", "a = {b = 1}\na.c = 2\n", 2, 1, "a key or a table is defined twice"},
		{"toml", "\na = 2026-02-30\n", 2, 1, "a number, date or time is malformed or out of range"},
		{"toml", "a = 9223372036854775808", 1, 1, "a number, date or time is malformed or out of range"},
		{"toml", "```toml\n", 1, 1, "invalid character at start of key, found a Markdown fence"},

		{"certificates", strings.ReplaceAll(begin+"YQ==\n"+end, "\n", "\r"), 1, 20, "a carriage return stands inside a line"},
		{"certificates", "hunter2", 1, 1, "the text holds no PEM block"},
		{"certificates", "\n" + begin + "YQ==\n" + end, 2, 1, "a block is no CERTIFICATE; for keys and chains, use PEM"},
		{"set", strings.Repeat(",", 4_000_000), 1, 4_000_001, "items pass the limit of 4000000"},

		{"ini", "[a]\n [hunter2\n", 2, 2, "a section header lacks its closing bracket"},
		{"ini", "a=1\n\ufeffb=1", 2, 1, "a byte order mark is allowed only at the start"},
		{"ini", "; a\rb=1\r", 1, 4, "a carriage return stands inside a line"},
		{"ini", "\xff\xfe[\x00", 1, 4, "a NUL byte is not allowed"},
		{"properties", "a=1\nb=\\uhunter2", 2, 3, `four hexadecimal digits must follow \u`},
		{"properties", "a=1\n \\\n#b", 2, 2, "a line holds nothing but a backslash"},
		{"env", "A=1\nB=\"hunter2\n", 2, 3, "a quote is never closed"},
		{"env", "# a\rB=1", 1, 4, "a carriage return stands inside a line"},
		{"env", "A=1\n if hunter2\n", 2, 2, "expected NAME=value"},

		{"pem", "hunter2", 1, 1, "the text holds no PEM block"},
		{"pem", "\n" + begin + "YQ==\n", 2, 1, "a block has no END line"},
		{"pem", begin + begin + "YQ==\n" + end, 1, 1, "a block has no END line"},
		{"pem", begin + "hunter2\n" + end, 1, 1, "a block is not base64, or its END line does not match"},
		{"pem", begin + "YWJj\n\nYQ==\n" + end, 3, 1, "a blank line stands inside a block"},
		{"pem", begin + "YWJj\n \n" + end, 3, 1, "a blank line stands inside a block"},
		{"pem", begin + "YQ==\n-----END OTHER-----\n", 1, 1, "a block is not base64, or its END line does not match"},
		{"pem", begin + end + "  " + begin + end, 3, 3, "a BEGIN or END line is out of place"},
		{"pem", begin + end + "YQ==\n" + end, 4, 1, "a BEGIN or END line is out of place"},
	}
	for _, tt := range tests {
		result, err := formats[tt.format](tt.text)
		assert.Nil(t, result, "%q", tt.text)
		place := strings.TrimSuffix(fmt.Sprintf("line %d, column %d", tt.line, tt.column), ", column 0")
		assert.EqualError(t, err, fmt.Sprintf("config: %s: %s: %s", tt.format, place, tt.cause), "%q", tt.text)
	}
}

func TestNestingLimit(t *testing.T) {
	tests := []struct{ format, opener, closer string }{
		{"nginx", "a {", "}"},
		{"keepalived", "a {\n", "}\n"},
		{"json", "[", "]"},
		{"yaml", "[", "]"},
		{"yaml", "- ", ""},
	}
	for _, tt := range tests {
		nested := func(n int) string { return strings.Repeat(tt.opener, n) + strings.Repeat(tt.closer, n) }
		read(t, tt.format, nested(200))
		for _, depth := range []int{201, 20_000} {
			_, err := formats[tt.format](nested(depth))
			assert.ErrorContains(t, err, "nesting is deeper than the limit of 200", "%s, %d deep", tt.format, depth)
		}
	}
}

func TestTOMLNestingLimit(t *testing.T) {
	for _, nested := range []func(n int) string{ // n levels below the root
		func(n int) string { return "a=" + strings.Repeat("[", n) + strings.Repeat("]", n) },
		func(n int) string { return "a=" + strings.Repeat("{a=", n) + "1" + strings.Repeat("}", n) },
		func(n int) string { return strings.Repeat("a.", n) + "a=1" },
		func(n int) string { return "[" + strings.Repeat("a.", n-1) + "a]" },
	} {
		read(t, "toml", nested(199))
		for _, depth := range []int{200, 1_000_000} {
			_, err := formats["toml"](nested(depth))
			assert.ErrorContains(t, err, "nesting is deeper than the limit of 200", "%s, %d deep", nested(2), depth)
		}
	}
}

func TestSizeLimits(t *testing.T) {
	blank := strings.Repeat(" ", 128<<20+1)
	for format, parse := range formats {
		limit := 128
		if format == "json" || format == "yaml" || format == "toml" {
			limit = 8
		}
		_, err := parse(blank[:limit<<20+1])
		require.ErrorContains(t, err, fmt.Sprintf("longer than the limit of %d MiB", limit), format)
		_, err = parse(strings.Repeat("\n", 4_000_001))
		require.ErrorContains(t, err, "longer than the limit of 4000000 lines", format)
	}
}

// Indentation can make canonical text hundreds of times longer than the original.
func TestCanonicalSizeLimit(t *testing.T) {
	for format, line := range map[string]string{"nginx": "a;", "keepalived": "a\n"} {
		_, err := formats[format](strings.Repeat("a {\n", 200) + strings.Repeat(line, 170_000) + strings.Repeat("}\n", 200))
		assert.ErrorContains(t, err, "canonical text would pass the limit", format)
	}
}

func TestYAMLEntryLimit(t *testing.T) {
	for _, entry := range []string{"a,", "[", "{", "- a\n", "a:\n", "? a\n", "---\n", "-\u2028"} {
		_, err := formats["yaml"](strings.Repeat(entry, 1_000_001))
		require.ErrorContains(t, err, "keys and items pass the limit of 1000000", "%q", entry)
	}
	word := strings.Repeat("a-b:c?", 400_000) + "d"
	assert.Equal(t, []any{word}, read(t, "yaml", "- "+word), "punctuation inside a word starts nothing")
}

func TestAliasLimit(t *testing.T) {
	doubling := "- &a0 x\n"
	for i := range 60 {
		doubling += fmt.Sprintf("- &a%d [*a%d, *a%[2]d]\n", i+1, i)
	}
	copies := func(n int) string { return "- &a " + strings.Repeat("x", 1<<16) + strings.Repeat("\n- *a", n) }
	assert.Len(t, read(t, "yaml", copies(255)), 256)
	for _, text := range []string{doubling, copies(256)} {
		_, err := formats["yaml"](text)
		assert.ErrorContains(t, err, "aliases expand past the limit of 16 MiB")
	}
}
