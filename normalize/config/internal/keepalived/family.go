package keepalived

import "net/netip"

// firstSetsFamily reports whether a block mixes IPv4 and IPv6 where the first entry decides which of the two are
// dropped: in unicast_peer, and in a virtual_server that has no address of its own, as with fwmark.
func firstSetsFamily(block *statement) bool {
	switch block.word(0) {
	case "unicast_peer":
		return mixesFamilies(block.children, func(peer *statement) string { return peer.word(0) })
	case "virtual_server":
		_, err := netip.ParseAddr(block.word(1))
		return err != nil && mixesFamilies(block.children, func(s *statement) string {
			if s.word(0) != "real_server" {
				return ""
			}
			return s.word(1)
		})
	}
	return false
}

func mixesFamilies(entries []*statement, address func(*statement) string) bool {
	var has4, has6 bool
	for _, e := range entries {
		a, _ := netip.ParseAddr(address(e)) // the zero Addr is of neither family
		has4, has6 = has4 || a.Is4(), has6 || a.Is6()
	}
	return has4 && has6
}
