package keepalived

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// arrange sorts the lists in s, at any depth.
func arrange(s *statement) {
	for _, child := range s.children {
		arrange(child)
	}
	if place := lists[s.word(0)]; place != nil && !s.opaque && !firstSetsFamily(s) {
		place(s.children)
		order.Sort(s.children)
	}
}

// placeByName keeps entries for one name in order, since the first one counts.
func placeByName(entries []*statement) {
	for _, e := range entries {
		if e.isPlain() {
			e.Group, e.Lane = kindEntry, e.word(0)
		}
	}
}

func placePeers(peers []*statement) {
	for _, p := range peers {
		if address, err := netip.ParseAddr(p.word(0)); err == nil && p.isPlain() {
			p.Group, p.Lane = kindEntry, address.String()
		}
	}
}

// placeRealServers moves no server past a setting, from which later servers may inherit.
func placeRealServers(statements []*statement) {
	even := false
	for _, s := range statements {
		if name := s.word(0); name == "lb_algo" || name == "lvs_sched" {
			if even = slices.Contains(evenSchedulers, s.word(1)); !even {
				return
			}
		}
		if s.opaque { // it may name a scheduler
			return
		}
	}
	ownPorts := !slices.ContainsFunc(statements, overridesPort)
	for _, s := range statements {
		if !even || s.word(0) != "real_server" || !s.isBlock || s.holdsOpaque() {
			continue
		}
		if address, err := netip.ParseAddr(s.word(1)); err == nil {
			if s.Group, s.Lane = kindEntry, address.String(); ownPorts {
				s.Lane += " " + strings.TrimLeft(s.word(2), "+0")
			}
		}
	}
}

// overridesPort reports whether s may give a real server the virtual server's port.
// Under lb_kind DR, 192.0.2.1 80 and 192.0.2.1 81 are one server.
func overridesPort(s *statement) bool {
	switch s.word(0) {
	case "lb_kind", "lvs_method":
		return s.word(1) != "NAT"
	case "real_server":
		return strings.TrimLeft(s.word(2), "+0") == "" || slices.ContainsFunc(s.children, overridesPort)
	}
	return false
}

// placeDefinitions places the scripts and instances of the top level.
func placeDefinitions(statements []*statement) {
	var instances order.Links
	tracked := map[string]bool{}
	for _, s := range statements {
		name := s.word(1)
		if !s.isBlock || strings.HasPrefix(name, `"`) || s.holdsOpaque() {
			continue
		}
		switch s.word(0) {
		case "vrrp_script":
			if !tracked[name] { // else it comes too late for an instance, and must stay so
				s.Group, s.Lane = kindScript, name
			}
		case "vrrp_instance":
			if keys, ok := claims(s, tracked); ok {
				instances.Add(s, kindInstance, keys...)
			}
		}
	}
	instances.Resolve()
}

// claims returns what an instance cannot share with an independent one, and adds its scripts to tracked.
func claims(instance *statement, tracked map[string]bool) (keys []string, ok bool) {
	keys = []string{"instance " + instance.word(1)}
	for _, s := range instance.children {
		switch name := s.word(0); name {
		case "virtual_router_id":
			keys = append(keys, "router "+strings.TrimLeft(s.word(1), "+0"))
		case "virtual_ipaddress", "virtual_ipaddress_excluded":
			for _, entry := range s.children {
				prefix, _ := parsePrefix(entry.word(0)) // all that do not parse share a key
				keys = append(keys, "vip "+prefix.Addr().String())
			}
		case "track_script":
			for _, entry := range s.children {
				tracked[entry.word(0)] = true
			}
		default:
			if slices.Contains(sharedState, name) {
				return nil, false
			}
		}
	}
	return keys, true
}
