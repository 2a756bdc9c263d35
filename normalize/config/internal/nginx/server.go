package nginx

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// maxAddresses bounds the product of a server's addresses and names. A server with more is pinned.
const maxAddresses = 16

// A site is what decides which requests reach a server block.
type site struct {
	addresses []string
	names     []string // "~" stands for every regular expression
	unsure    bool     // it may have others
}

// placeServers keeps server blocks in order where they compete for a request: on an address that has no
// default_server, for one name, or by regular expressions.
func placeServers(servers []*directive) {
	if len(servers) == 0 {
		return
	}
	sites, defaults := make([]site, len(servers)), map[string]bool{}
	for i, server := range servers {
		sites[i] = readSite(server, defaults)
	}
	var (
		links order.Links
		keys  []string
	)
	for i, s := range sites {
		if s.unsure || len(s.addresses) > maxAddresses {
			servers[i].Group = order.Pinned
			continue
		}
		keys = keys[:0]
		for _, address := range s.addresses {
			if !defaults[address] {
				keys = append(keys, address)
				continue
			}
			for _, name := range s.names {
				keys = append(keys, address+" "+name)
			}
		}
		links.Add(servers[i], kindServer, keys...)
	}
	links.Resolve()
}

// readSite also adds the addresses on which server is the default to defaults.
func readSite(server *directive, defaults map[string]bool) site {
	s := site{unsure: server.block == nil} // without a block, it is a line of some upstream
	for _, d := range server.children() {
		switch {
		case d.Group == kindListen:
			s.addListen(d.line, defaults)
		case d.Group == kindServerName:
			for _, name := range split(d.line)[1:] {
				s.addName(strings.ToLower(name))
			}
		case d.Group == order.Pinned && d.name() == "include":
			s.unsure = true
		}
	}
	if s.addresses == nil {
		s.addresses = []string{"0.0.0.0:80", "0.0.0.0:8000"} // as root, and as any other user
	}
	if s.names == nil {
		s.names = []string{""}
	}
	return s
}

func (s *site) addListen(line string, defaults map[string]bool) {
	_, args := cutWord(line)
	spelled, rest := cutWord(args)
	address, ok := listenAddress(spelled)
	if !ok {
		s.unsure = true
		return
	}
	options := split(rest)
	if slices.Contains(options, "udp") || slices.Contains(options, "quic") {
		address += "/udp"
	}
	if slices.Contains(options, "default_server") || slices.Contains(options, "default") {
		defaults[address] = true
	}
	s.addresses = append(s.addresses, address)
}

func (s *site) addName(name string) {
	switch {
	case strings.HasPrefix(name, "~"):
		s.names = append(s.names, "~")
	case strings.HasPrefix(name, "."):
		s.names = append(s.names, name[1:], "*"+name)
	case name == "$hostname":
		s.unsure = true
	default:
		s.names = append(s.names, name)
	}
}

// listenAddress returns one spelling for each socket address. It fails on host names and port ranges.
func listenAddress(s string) (string, bool) {
	if strings.HasPrefix(s, "unix:") {
		return s, true
	}
	if port, err := strconv.ParseUint(strings.TrimPrefix(s, "*:"), 10, 16); err == nil {
		return netip.AddrPortFrom(netip.IPv4Unspecified(), uint16(port)).String(), true
	}
	if strings.HasSuffix(s, "]") || !strings.Contains(s, ":") {
		s += ":80"
	}
	address, err := netip.ParseAddrPort(s)
	if err != nil {
		return "", false
	}
	return address.String(), true
}

// sortNames sorts the arguments of server_name, apart from the first, which is the value of $server_name.
func sortNames(d *directive) {
	if strings.Count(d.line, " ") < 3 {
		return
	}
	words := split(d.line)
	// Of .example.com and a name that it covers, nginx ignores the later.
	if len(words) < 4 || slices.ContainsFunc(words[2:], func(name string) bool { return strings.HasPrefix(name, ".") }) {
		return
	}
	key := func(name string) string {
		if strings.HasPrefix(name, "~") {
			return "~" // regular expressions keep their order
		}
		return name
	}
	slices.SortStableFunc(words[2:], func(a, b string) int { return strings.Compare(key(a), key(b)) })
	d.line = join(words...)
}
