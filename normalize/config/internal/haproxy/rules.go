package haproxy

import "github.com/steady/steady/normalize/config/internal/order"

// The kinds of line and of section that may move, in the order of canonical text.
const (
	kindACL    order.Group = iota + 1 // those of one name keep their order
	kindRule                          // keep their order
	kindServer                        // see placeServer

	kindFrontend // keep their order
	kindBackend  // free
)

var sectionKeywords = []string{
	"acme", "backend", "cache", "crt-store", "defaults", "fcgi-app", "frontend", "global", "http-errors", "listen",
	"log-forward", "log-profile", "mailers", "peers", "program", "resolvers", "ring", "traces", "userlist",
}

// ruleKeywords lists the lines that an acl may pass, unless they use it.
var ruleKeywords = []string{
	"default_backend", "http-after-response", "http-request", "http-response", "redirect", "tcp-request",
	"tcp-response", "use-server", "use_backend",
}

// idFetches read the numbers that proxies and servers get from their positions.
var idFetches = []string{"be_id", "fe_id", "srv_id"}

// A method says when a balancing algorithm ignores the order of its servers.
type method uint8

const (
	never        method = iota
	always              // it gives shares
	byID                // if every server has an id
	byConsistent        // if every server has an id, and hash-type is consistent
)

// methods lists the arguments of balance. Any other keeps the order, and so does none: the default varies by version.
var methods = map[string]method{
	"leastconn":  always,
	"roundrobin": always,
	"first":      byID,
	"hash":       byConsistent,
	"hdr":        byConsistent,
	"rdp-cookie": byConsistent,
	"source":     byConsistent,
	"uri":        byConsistent,
	"url_param":  byConsistent,
}
