package nginx

import (
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// An arranger puts a parsed file into canonical order.
type arranger struct {
	variables variables
}

// context arranges a list of ordinary directives, and the blocks in it.
func (a *arranger) context(directives []*directive) {
	var (
		access   string // the name of the latest allow or deny
		runs     int32  // how often that has changed
		unsteady bool   // a header depends on those before it
		servers  []*directive
	)
	for _, d := range directives {
		name, args := cutWord(d.line)
		d.Group = kinds[name]
		switch d.Group {
		case kindSetting:
			d.Lane = name
		case kindServerName:
			sortNames(d)
		case kindHeader:
			header, value := cutWord(args)
			d.Lane = headerLane(name, header)
			unsteady = unsteady || a.variables.unsteady(value)
		case kindAccess:
			if name != access {
				access, runs = name, runs+1
			}
			d.Run, d.Lane = runs, args
		case kindScript:
			if name == "if" && d.block != nil {
				respellCondition(d)
			}
		case kindMap:
			d.Place = a.placeMap(args)
			arrangeMap(d.children())
		case kindUpstream:
			d.Lane = strings.ToLower(args)
			arrangeUpstream(d.children())
		case kindLocation:
			placeLocation(d, args)
		case kindServer:
			servers = append(servers, d)
		default: // the kind says it all
		}
		if d.block != nil && contexts[name] {
			a.context(d.children())
		}
	}
	if unsteady {
		for _, d := range directives {
			if d.Group == kindHeader {
				d.Lane = d.name()
			}
		}
	}
	placeServers(servers)
	order.Sort(directives)
}

// headerLane ignores letter case, as HTTP does, and takes "_" for "-", as CGI does.
func headerLane(name, header string) string {
	return name + " " + strings.ReplaceAll(strings.ToLower(header), "_", "-")
}

// placeLocation also parts a modifier from the pattern that it touches.
func placeLocation(d *directive, args string) {
	if pattern, rest := cutWord(args); rest == "" {
		for _, modifier := range []string{"=", "~*", "~"} {
			if after, ok := strings.CutPrefix(pattern, modifier); ok {
				args = join(modifier, after)
				d.line = "location " + args
				break
			}
		}
	}
	if strings.HasPrefix(args, "~") {
		d.Group = kindRegex
	} else {
		d.Lane = args
	}
}

// respellCondition makes the parentheses of an if touch its condition, wherever nginx allows that.
func respellCondition(d *directive) {
	words := split(d.line)[1:]
	if len(words) == 0 || !strings.HasPrefix(words[0], "(") || !strings.HasSuffix(words[len(words)-1], ")") {
		return
	}
	if words[0] = words[0][1:]; words[0] == "" {
		words = words[1:]
	}
	last := len(words) - 1
	if words[last] = strings.TrimSuffix(words[last], ")"); words[last] == "" {
		words = words[:last]
	}
	if len(words) > 0 && isBare(words[0]) {
		d.line = "if (" + join(words...) + ")"
	}
}

// placeMap places a map by the variable that it sets.
func (a *arranger) placeMap(args string) order.Place {
	_, args = cutWord(args)
	variable, _ := cutWord(args)
	name, ok := strings.CutPrefix(variable, "$")
	if !ok || name == "" || a.variables.isCapture(name) { // of a map and a capture, the later defines it
		return order.Place{}
	}
	return order.Place{Group: kindMap, Lane: strings.ToLower(name)}
}

func arrangeMap(entries []*directive) {
	for _, e := range entries {
		switch key, value := cutWord(e.line); {
		case value == "" || key == "include": // pinned, as hostnames is
		case key == "default":
			e.Group = kindSetting
		case strings.HasPrefix(key, "~"):
			e.Group = kindRegex
		default:
			e.Group, e.Lane = kindMap, strings.ToLower(strings.TrimPrefix(key, `\`))
		}
	}
	order.Sort(entries)
}

func arrangeUpstream(directives []*directive) {
	if slices.ContainsFunc(directives, func(d *directive) bool { return d.block != nil || !evenUpstream[d.name()] }) {
		return
	}
	// nginx refuses a backup server after random, and accepts one before it.
	backup := slices.ContainsFunc(directives, func(d *directive) bool { return strings.Contains(d.line, " backup") })
	for _, d := range directives {
		switch name, args := cutWord(d.line); {
		case name == "server":
			d.Group, d.Lane = kindServer, args
		case name != "random" || !backup:
			d.Group = kindSetting // one lane: keepalive wraps the method that stands before it
		}
	}
	order.Sort(directives)
}
