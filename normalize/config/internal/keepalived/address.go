package keepalived

import (
	"net/netip"
	"slices"
	"strings"
)

// placeAddresses frees the entries of virtual_ipaddress, except the very first and the first of each subnet,
// which Linux makes primary. If any entry is not understood, or may not fit the advert, all stay pinned.
func placeAddresses(entries []*statement) {
	if len(entries) > maxAdvertised4 {
		return
	}
	var (
		subnets = make([]netip.Prefix, len(entries))
		seen    = map[netip.Addr]bool{}
		device  = map[netip.Prefix]string{}
		mixed   = map[netip.Prefix]bool{} // on several devices, each with a primary of its own
	)
	for i, e := range entries {
		words := strings.Fields(e.line)
		prefix, err := parsePrefix(e.word(0))
		understood := err == nil && e.isPlain() && !slices.Contains(words, "peer")
		overflows := prefix.Addr().Is6() && len(entries) > maxAdvertised6
		if !understood || overflows || seen[prefix.Addr()] {
			return
		}
		subnet, dev := prefix.Masked(), ""
		if at := slices.Index(words, "dev"); at >= 0 {
			dev = e.word(at + 1)
		}
		if other, ok := device[subnet]; ok && other != dev {
			mixed[subnet] = true
		}
		subnets[i], seen[prefix.Addr()], device[subnet] = subnet, true, dev
	}

	hasPrimary := map[netip.Prefix]bool{}
	for i, e := range entries {
		subnet := subnets[i]
		switch {
		case i == 0:
		case hasPrimary[subnet] && !mixed[subnet]:
			e.Group, e.Run, e.Lane = kindEntry, 1, e.line
		default:
			e.Group, e.Lane = kindEntry, subnet.String()
		}
		hasPrimary[subnet] = true
	}
}

// parsePrefix takes an address without a mask as a subnet of its own, as keepalived does.
func parsePrefix(s string) (netip.Prefix, error) {
	if address, err := netip.ParseAddr(s); err == nil {
		return address.Prefix(address.BitLen())
	}
	return netip.ParsePrefix(s)
}
