package tree

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"github.com/steady/steady/internal/jsonscan"
	"github.com/steady/steady/internal/yamldoc"
)

// keywords holds the words in lower case, other than booleans, that some YAML reader takes for more than a string.
var keywords = map[string]string{
	"null": "null", "~": "null", "": "null",
	".inf": ".inf", "+.inf": ".inf", "-.inf": "-.inf", ".nan": ".nan",
	mergeKey: mergeKey, "=": "=",
}

// keyword returns what some reader makes of a word in any letter case: "true" of yEs, and "null" of ~.
func keyword(s string) (reading string, ok bool) {
	s = strings.ToLower(s)
	if truth, ok := yamldoc.Boolean(s); ok {
		return strconv.FormatBool(truth), true
	}
	reading, ok = keywords[s]
	return reading, ok
}

// numeric matches the numbers and times of YAML 1.1 and 1.2, and what readers add to them.
// It is applied after underscores are removed.
var numeric = regexp.MustCompile(`(?i)^(?:[-+]?(?:` +
	`0x[-+]?[0-9a-f,]*(?:\.[0-9a-f]*)?(?:p[-+]?\d+)?|0[ob][-+]?[0-9,]*|` +
	`(?:\d[\d,]*\.?\d*|\.\d*)(?:e[-+]?\d+)?|` +
	`\d+(?::\d\d?)+(?:\.\d*)?)|` +
	`-?\d{4}-\d\d?-\d\d?(?:[t\s].*)?)$`)

// ambiguous reports whether a reader may take an unquoted scalar for something other than a string.
func ambiguous(s string) bool {
	if len(s) <= len("false") {
		if _, ok := keyword(s); ok {
			return true
		}
	}
	return isSymbol(s) ||
		strings.IndexByte("+-.0123456789", s[0]) >= 0 && s != "." && numeric.MatchString(strings.ReplaceAll(s, "_", ""))
}

// isSymbol reports whether Ruby reads an unquoted scalar as a symbol.
func isSymbol(s string) bool { return len(s) > 1 && s[0] == ':' }

// unquoted returns the value of an ambiguous scalar: itself if JSON spells it the same way, else a marker.
func unquoted(s string) any {
	switch {
	case s == "null":
		return nil
	case s == "true" || s == "false":
		return s == "true"
	case jsonscan.IsNumber(s):
		return json.Number(s)
	}
	return object{"!unquoted": s}
}

// keyReading returns the string that a reader may turn an ambiguous key into, if that is known.
func keyReading(s string) (reading string, known bool) {
	if reading, ok := keyword(s); ok {
		return reading, true
	}
	if isSymbol(s) {
		return s, !strings.ContainsAny(s, `"'`) // :"a" is :a
	}
	// Readers agree only on decimal integers.
	n, err := strconv.ParseInt(s, 10, 64)
	return s, err == nil && strconv.FormatInt(n, 10) == s
}
