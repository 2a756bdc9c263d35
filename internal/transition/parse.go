package transition

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// maxDepth is how deep conditions are read. Each level scans what is below it, so this keeps the work linear.
const maxDepth = 32

// token matches a comment, a raw string, a string, a word or an operator.
var token = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)//[^\n]*` +
		`|[bB]?[rR](?:""".*?"""|'''.*?'''|"[^"]*"|'[^']*')` +
		`|"""(?:\\.|[^\\])*?"""|'''(?:\\.|[^\\])*?'''|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'` +
		`|\w+|&&|\|\||[=!<>]=|[.\[]\?|\S`)
})

// Parse returns a Rule for each side of && that reads oldSelf. With optionalOldSelf, that is spelled oldSelf.value().
func Parse(text string, optionalOldSelf bool) []Rule {
	if !strings.Contains(text, "oldSelf") {
		return nil
	}
	if optionalOldSelf {
		text = strings.NewReplacer("oldSelf.hasValue()", "true", "oldSelf.value()", "oldSelf").Replace(text)
	}
	isComment := func(t string) bool { return strings.HasPrefix(t, "//") }
	return conjuncts(slices.DeleteFunc(token().FindAllString(text, -1), isComment), 0)
}

func conjuncts(t tokens, depth int) (rules []Rule) {
	if inner, ok := t.parenthesized(); ok && depth < maxDepth {
		return conjuncts(inner, depth+1)
	}
	if parts := t.split("&&"); len(parts) > 1 && len(t.split("||")) == 1 && len(t.split("?")) == 1 {
		for _, part := range parts {
			rules = append(rules, conjuncts(part, depth+1)...)
		}
		return rules
	}
	var r Rule
	if r.condition = r.parse(t, depth); len(r.paths) == 0 || !slices.Contains(t, "oldSelf") {
		return nil
	}
	return []Rule{r}
}

// parse reads a condition, by its loosest operator first, and records the fields that it reads.
func (r *Rule) parse(t tokens, depth int) condition {
	if len(t) == 0 || depth > maxDepth {
		return constant(unknown)
	}
	sub := func(t tokens) condition { return r.parse(t, depth+1) }
	if test, rest, ok := t.cut("?"); ok {
		then, otherwise, _ := rest.cut(":")
		return choose(sub(test), sub(then), sub(otherwise))
	}
	var sides []condition
	if parts := t.split("||"); len(parts) > 1 {
		for _, part := range parts {
			sides = append(sides, sub(part))
		}
		return anyOf(sides)
	}
	if parts := t.split("&&"); len(parts) > 1 {
		for _, part := range parts {
			sides = append(sides, not(sub(part)))
		}
		return not(anyOf(sides))
	}
	switch equal, unequal := t.split("=="), t.split("!="); {
	case len(equal) == 2 && len(unequal) == 1:
		return r.parseEqual(equal[0], equal[1], depth+1)
	case len(equal) == 1 && len(unequal) == 2:
		return not(r.parseEqual(unequal[0], unequal[1], depth+1))
	case len(equal) > 1 || len(unequal) > 1:
		return constant(unknown)
	}
	return r.parseOperand(t, depth+1)
}

func (r *Rule) parseEqual(left, right tokens, depth int) condition {
	a, ok := left.field()
	if b, also := right.field(); ok && also && a.old != b.old && slices.Equal(a.path, b.path) {
		r.paths = append(r.paths, a.path)
		return unchanged(a, b)
	}
	other := r.parse(right, depth)
	return choose(r.parse(left, depth), other, not(other))
}

func (r *Rule) parseOperand(t tokens, depth int) condition {
	if inner, ok := t.parenthesized(); ok {
		return r.parse(inner, depth)
	}
	switch argument, isCall := t[1:].parenthesized(); {
	case t[0] == "!":
		return not(r.parse(t[1:], depth))
	case len(t) == 1 && (t[0] == "true" || t[0] == "false"):
		return constant(truthOf(t[0] == "true"))
	case t[0] == "has" && isCall:
		if f, ok := argument.field(); ok && len(f.path) > 0 {
			r.paths = append(r.paths, f.path)
			return exists(f)
		}
	}
	return constant(unknown)
}

type tokens []string

// cut cuts at the first separator that is outside all brackets.
func (t tokens) cut(separator string) (before, after tokens, found bool) {
	open := 0
	for i, each := range t {
		switch {
		case open == 0 && each == separator:
			return t[:i], t[i+1:], true
		case each == "(" || each == "[" || each == "[?" || each == "{":
			open++
		case each == ")" || each == "]" || each == "}":
			open--
		}
	}
	return t, nil, false
}

func (t tokens) split(separator string) (parts []tokens) {
	for more := true; more; {
		var part tokens
		part, t, more = t.cut(separator)
		parts = append(parts, part)
	}
	return parts
}

// parenthesized returns what one pair of parentheses around all of t holds.
func (t tokens) parenthesized() (inner tokens, ok bool) {
	if len(t) == 0 || t[0] != "(" {
		return nil, false
	}
	inner, rest, closed := t[1:].cut(")")
	return inner, closed && len(rest) == 0
}

func (t tokens) field() (f field, ok bool) {
	if len(t)%2 == 0 || t[0] != "self" && t[0] != "oldSelf" {
		return field{}, false
	}
	f.old = t[0] == "oldSelf"
	for t = t[1:]; len(t) > 0; t = t[2:] {
		if t[0] != "." && t[0] != ".?" {
			return field{}, false
		}
		if t[0] == "." && f.required == len(f.path) {
			f.required++
		}
		f.path = append(f.path, unescape(t[1]))
	}
	return f, true
}

// unescape returns the property that an identifier stands for: max__dash__age is max-age, and __namespace__ is namespace.
func unescape(name string) string {
	const reserved = " true false null in as break const continue else for function if import let loop package namespace return var void while "
	if word := strings.Trim(name, "_"); name == "__"+word+"__" && strings.Contains(reserved, " "+word+" ") {
		return word
	}
	return strings.NewReplacer("__underscores__", "__", "__dot__", ".", "__dash__", "-", "__slash__", "/").Replace(name)
}
