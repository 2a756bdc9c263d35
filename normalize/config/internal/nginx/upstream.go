package nginx

import (
	"slices"
	"strings"
)

// A mention is an upstream block, or a directive such as proxy_pass.
type mention struct {
	isUpstream bool
	args       string
}

// ports is a set of ways to give a port.
type ports uint8

const (
	portNone   ports = 1 << iota // fastcgi_pass shop, which matches any
	portHTTP                     // http://shop
	portHTTPS                    // https://shop
	portStated                   // http://shop:8080, which is an error once shop is known to be an upstream
)

// upstreamIsLate reports whether an upstream stands below uses of its name with different ports.
//
// nginx makes an implicit upstream for each host and port that is used. A later upstream block of that name takes over
// only the first. So above "upstream shop", http://shop reaches the block and https://shop is looked up in DNS; below
// it, both reach the block.
func upstreamIsLate(mentions []mention) bool {
	// Most files have no colon but that of http://, and so need no index.
	if !slices.ContainsFunc(mentions, func(m mention) bool { return strings.Contains(strings.TrimPrefix(m.args, "http:"), ":") }) {
		return false
	}
	byHost := make(map[string]ports, len(mentions)/2)
	for _, m := range mentions {
		host, port := target(m.args)
		used := byHost[host]
		bothSchemes := used&portHTTP != 0 && used&portHTTPS != 0
		statedAndNot := used&portStated != 0 && used != portStated
		switch {
		case m.isUpstream && (bothSchemes || statedAndNot):
			return true
		case !m.isUpstream && !strings.Contains(m.args, "$"): // with a variable, it is looked up for each request
			byHost[host] |= port
		}
	}
	return false
}

func target(args string) (host string, port ports) {
	address, _ := cutWord(args)
	scheme, rest, found := strings.Cut(strings.ToLower(address), "://")
	if !found {
		scheme, rest = "", scheme
	}
	end := strings.IndexAny(rest+"/", ":/?")
	switch host = rest[:end]; {
	case strings.HasPrefix(rest[end:], ":"):
		return host, portStated
	case scheme == "http":
		return host, portHTTP
	case scheme == "https":
		return host, portHTTPS
	}
	return host, portNone
}
