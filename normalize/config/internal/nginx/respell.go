package nginx

import (
	"slices"
	"strings"
)

// respell returns the one spelling of arguments that nginx lets a directive write in several ways.
func respell(d *directive) string {
	switch {
	case d.Group == kindLocation:
		return respellLocation(d.args)
	case d.Group == kindServerName:
		return sortNames(d.args)
	case d.name == "if":
		return respellCondition(d.args)
	}
	return d.args
}

// respellLocation turns ~*x into ~* x.
func respellLocation(args string) string {
	if pattern, rest := cutWord(args); rest == "" {
		for _, modifier := range []string{"=", "~*", "~"} {
			if after, ok := strings.CutPrefix(pattern, modifier); ok {
				return join(modifier, after)
			}
		}
	}
	return args
}

// respellCondition turns if ( $a ) into if ($a), wherever nginx allows that.
func respellCondition(args string) string {
	words := split(args)
	if len(words) == 0 || !strings.HasPrefix(words[0], "(") || !strings.HasSuffix(words[len(words)-1], ")") {
		return args
	}
	if words[0] = words[0][1:]; words[0] == "" {
		words = words[1:]
	}
	last := len(words) - 1
	if words[last] = strings.TrimSuffix(words[last], ")"); words[last] == "" {
		words = words[:last]
	}
	if len(words) == 0 || !isBare(words[0]) {
		return args
	}
	return "(" + join(words...) + ")"
}

// sortNames sorts the arguments of server_name, apart from the first, which is the value of $server_name.
func sortNames(args string) string {
	if strings.Count(args, " ") < 2 {
		return args
	}
	names := split(args)
	// Of .example.com and a name that it covers, nginx ignores the later.
	if slices.ContainsFunc(names[1:], func(name string) bool { return strings.HasPrefix(name, ".") }) {
		return args
	}
	slices.SortStableFunc(names[1:], func(a, b string) int { return strings.Compare(nameKey(a), nameKey(b)) })
	return join(names...)
}

// nameKey is the same for all regular expressions, since the first that matches wins.
func nameKey(name string) string {
	if strings.HasPrefix(name, "~") {
		return "~"
	}
	return name
}
