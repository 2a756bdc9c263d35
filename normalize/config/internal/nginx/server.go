package nginx

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// A server is known by each pair of its sockets and names. One beyond these bounds is pinned, to keep that linear.
const (
	maxSockets = 16
	maxAddress = 128 // bytes; no socket's path is so long
)

// A site is what decides which requests reach a server block.
type site struct {
	sockets []socket
	names   []string
	unsure  bool // it may have other sockets or names, as through an include
}

// A socket is what a listen directive says.
type socket struct {
	address   string // empty if it is not known
	isDefault bool
}

// implicitSockets are where a server without listen is: as root, and as any other user.
var implicitSockets = []socket{{address: "0.0.0.0:80"}, {address: "0.0.0.0:8000"}}

// placeServers keeps server blocks in order where they compete for a request: on an address that has no
// default_server, for one name, or by regular expressions.
func placeServers(servers []*directive) {
	if len(servers) == 0 {
		return
	}
	hasDefault := map[string]bool{}
	for _, server := range servers {
		if server.site == nil { // without a block, it is a line of some upstream
			server.site = &site{unsure: true}
		}
		for _, s := range server.site.sockets {
			if s.isDefault {
				hasDefault[s.address] = true
			}
		}
	}
	var (
		links order.Links
		keys  []string
	)
	for _, server := range servers {
		if server.site.unsure || len(server.site.sockets) > maxSockets {
			server.Group = order.Pinned
			continue
		}
		keys = keys[:0]
		for _, s := range server.site.sockets {
			if !hasDefault[s.address] {
				keys = append(keys, s.address)
				continue
			}
			for _, name := range server.site.names {
				keys = append(keys, name+" "+s.address)
			}
		}
		links.Add(server, kindServer, keys...)
	}
	links.Resolve()
}

func readSite(directives []directive) *site {
	s := new(site)
	for i := range directives {
		switch d := &directives[i]; {
		case d.Group == kindListen:
			socket := parseListen(d.args)
			s.sockets, s.unsure = append(s.sockets, socket), s.unsure || socket.address == ""
		case d.Group == kindServerName:
			for name, rest := "", d.args; rest != ""; {
				name, rest = cutWord(rest)
				s.addName(strings.ToLower(name))
			}
		case d.name == "include":
			s.unsure = true
		}
	}
	if s.sockets == nil {
		s.sockets = implicitSockets
	}
	if s.names == nil {
		s.names = []string{""}
	}
	return s
}

func (s *site) addName(name string) {
	switch {
	case strings.HasPrefix(name, "."):
		s.names = append(s.names, name[1:], "*"+name)
	case name == "$hostname":
		s.unsure = true
	default:
		s.names = append(s.names, nameKey(name))
	}
}

func parseListen(args string) socket {
	address, rest := cutWord(args)
	options := split(rest)
	s := socket{listenAddress(address), slices.Contains(options, "default_server") || slices.Contains(options, "default")}
	if s.address != "" && (slices.Contains(options, "udp") || slices.Contains(options, "quic")) {
		s.address += "/udp"
	}
	return s
}

// listenAddress returns one spelling for each socket address, and "" for a host name or a range of ports.
func listenAddress(s string) string {
	if len(s) > maxAddress {
		return ""
	}
	if strings.HasPrefix(s, "unix:") {
		return s
	}
	if port, err := strconv.ParseUint(strings.TrimPrefix(s, "*:"), 10, 16); err == nil {
		return netip.AddrPortFrom(netip.IPv4Unspecified(), uint16(port)).String()
	}
	if strings.HasSuffix(s, "]") || !strings.Contains(s, ":") {
		s += ":80"
	}
	address, err := netip.ParseAddrPort(s)
	if err != nil {
		return ""
	}
	return address.String()
}
