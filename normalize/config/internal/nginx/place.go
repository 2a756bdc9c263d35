package nginx

import (
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// placeDirectives places a list of ordinary directives.
func placeDirectives(directives []*directive, vars *variables) {
	var (
		access   string // the name of the latest allow or deny
		runs     int32  // how often that has changed
		unsteady bool   // a header depends on those before it
		returns  bool   // there is a return, which in a stream server is a handler like proxy_pass
		servers  []*directive
	)
	for _, d := range directives {
		switch d.Group {
		case kindSetting:
			d.Lane = d.name
		case kindHeader:
			header, value := cutWord(d.args)
			d.Lane = headerLane(d.name, header)
			unsteady = unsteady || vars.unsteady(value)
		case kindAccess:
			if d.name != access {
				access, runs = d.name, runs+1
			}
			d.Run, d.Lane = runs, d.args
		case kindScript:
			returns = returns || d.name == "return"
		case kindMap:
			d.Place = placeMap(d.args, vars)
		case kindUpstream:
			d.Lane = strings.ToLower(d.args)
		case kindLocation:
			if strings.HasPrefix(d.args, "~") {
				d.Group = kindRegex
			} else {
				d.Lane = d.args
			}
		case kindServer:
			servers = append(servers, d)
		default: // the kind says it all
		}
	}
	for _, d := range directives {
		switch {
		case unsteady && d.Group == kindHeader:
			d.Lane = d.name
		case returns && d.Group == kindHandler:
			d.Group = kindScript
		}
	}
	placeServers(servers)
}

// headerLane ignores letter case, as HTTP does, and takes "_" for "-", as CGI does.
func headerLane(name, header string) string {
	lane := append(append(make([]byte, 0, 64), name...), ' ')
	for _, c := range []byte(header) {
		if c == '_' {
			c = '-'
		} else if 'A' <= c && c <= 'Z' {
			c += 'a' - 'A'
		}
		lane = append(lane, c)
	}
	return string(lane)
}

// placeMap places a map by the variable that it sets.
func placeMap(args string, vars *variables) order.Place {
	_, args = cutWord(args)
	variable, _ := cutWord(args)
	name, ok := strings.CutPrefix(variable, "$")
	if !ok || name == "" || vars.isCapture(name) { // if (?<a>…) sets $a too, the later of the two defines it
		return order.Place{}
	}
	return order.Place{Group: kindMap, Lane: strings.ToLower(name)}
}

func placeMapEntries(entries []*directive) {
	for _, e := range entries {
		switch key := e.name; {
		case e.args == "" || key == "include": // pinned, as hostnames is
		case key == "default":
			e.Group = kindSetting
		case strings.HasPrefix(key, "~"):
			e.Group = kindRegex
		default:
			e.Group, e.Lane = kindMap, strings.ToLower(strings.TrimPrefix(key, `\`))
		}
	}
}

func placeUpstreamMembers(directives []*directive) {
	if slices.ContainsFunc(directives, func(d *directive) bool { return d.name != "server" && !evenUpstream[d.name] }) {
		return
	}
	// nginx refuses a backup server after random, and accepts one before it.
	backup := slices.ContainsFunc(directives, func(d *directive) bool { return strings.Contains(d.args, "backup") })
	for _, d := range directives {
		switch {
		case d.name == "server":
			d.Group, d.Lane = kindServer, d.args
		case d.name != "random" || !backup:
			d.Group = kindSetting // one lane: keepalive wraps the method that stands before it
		}
	}
}
