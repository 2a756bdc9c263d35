package normalize

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"
)

// Natural compares two strings as people would sort them, for [slices.SortFunc]:
// node2 comes before node10. IP addresses, with or without a port or prefix
// length, come first and go by value. It is a total order, and returns 0 only
// for identical strings.
func Natural(a, b string) int {
	x, aIsAddress := parseAddress(a)
	y, bIsAddress := parseAddress(b)
	switch {
	case aIsAddress && bIsAddress:
		return cmp.Or(x.Compare(y), compareRuns(a, b), strings.Compare(a, b))
	case aIsAddress:
		return -1
	case bIsAddress:
		return 1
	}
	return cmp.Or(compareRuns(a, b), strings.Compare(a, b))
}

func parseAddress(s string) (netip.AddrPort, bool) {
	if s == "" || !isDigit(s[0]) && !strings.Contains(s, ":") {
		return netip.AddrPort{}, false
	}
	if address, err := netip.ParseAddr(s); err == nil {
		return netip.AddrPortFrom(address, 0), true
	}
	if prefix, err := netip.ParsePrefix(s); err == nil {
		return netip.AddrPortFrom(prefix.Addr(), 0), true
	}
	address, err := netip.ParseAddrPort(s)
	return address, err == nil
}

// compareRuns compares byte by byte, but runs of digits by their value.
func compareRuns(a, b string) int {
	for a != "" && b != "" {
		order := cmp.Compare(a[0], b[0])
		if isDigit(a[0]) && isDigit(b[0]) {
			var x, y string
			x, a = cutNumber(a)
			y, b = cutNumber(b)
			order = cmp.Or(cmp.Compare(len(x), len(y)), strings.Compare(x, y))
		} else {
			a, b = a[1:], b[1:]
		}
		if order != 0 {
			return order
		}
	}
	return cmp.Compare(len(a), len(b))
}

// cutNumber returns the leading digits of s, less leading zeros, and the rest.
func cutNumber(s string) (digits, rest string) {
	rest = strings.TrimLeft(s, "0123456789")
	return strings.TrimLeft(s[:len(s)-len(rest)], "0"), rest
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Leader chooses one of candidates, whatever their order: current while it is
// among them, and otherwise the first by [Natural]. With none it returns "".
func Leader(current string, candidates []string) string {
	switch {
	case len(candidates) == 0:
		return ""
	case slices.Contains(candidates, current):
		return current
	}
	return slices.MinFunc(candidates, Natural)
}
