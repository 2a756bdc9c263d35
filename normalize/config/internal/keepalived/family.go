package keepalived

import "net/netip"

// firstSetsFamily reports whether a block mixes IPv4 and IPv6 where the first entry decides which of the two are
// dropped: in unicast_peer, and in a virtual_server that has no address of its own, as with fwmark.
func firstSetsFamily(block *statement) bool {
	own, _ := netip.ParseAddr(block.word(1))
	var has4, has6 bool
	for _, s := range block.children {
		var address netip.Addr // the zero Addr is of neither family
		switch name := block.word(0); {
		case name == "unicast_peer":
			address, _ = netip.ParseAddr(s.word(0))
		case name == "virtual_server" && !own.IsValid() && s.word(0) == "real_server":
			address, _ = netip.ParseAddr(s.word(1))
		}
		has4, has6 = has4 || address.Is4(), has6 || address.Is6()
	}
	return has4 && has6
}
