package config

import (
	"github.com/steady/steady/normalize/config/internal/haproxy"
	"github.com/steady/steady/normalize/config/internal/keepalived"
	"github.com/steady/steady/normalize/config/internal/nginx"
)

// Nginx returns the canonical text of nginx configuration.
//
// It drops comments, white space, the style of quotes, and the space in "location ~ x". What is in quotes stays as it
// is, and so does the body of a *_by_lua_block, or of a block named so for another language. It sorts:
//
//   - upstream blocks, and their servers under the default method, least_conn and random. Servers keep their order
//     under ip_hash or hash, and beside an unknown directive.
//   - exact, prefix and named locations. Regular expressions keep their order among themselves.
//   - server blocks on different addresses, or on one that has a default_server. Two blocks keep their order if they
//     share an address without a default, share a name, or both have regular expressions as names. So does a block
//     with an include, with a host name or a port range in listen, or with more than 16 listen lines.
//   - the literal names of a server_name after the first, unless one of them is like .example.com.
//   - a run of allow, or a run of deny.
//   - maps for different variables, and their literal keys, masks and default. Regular expressions and hostnames stay.
//   - add_header and proxy_set_header of different names, unless a value in that block reads $sent_http_* or a capture.
//   - known settings of different names, such as sendfile and root.
//
// Repeats of a setting keep their order. So do rewrite, set, if, return and break among themselves, and return against
// proxy_pass, since in a stream the later one wins. Nothing moves past an include or an unknown directive, or inside
// geo, split_clients or an unknown block.
//
// The whole file keeps its order if an upstream stands below uses of its name with different ports, such as
// http://shop and https://shop, because nginx then gives the upstream only the first.
//
// Other files are not read, so two things in them are not seen: such a use of an upstream, and a variable that is
// computed from $sent_http_* there and read by a header here. With either, a reorder that matters may be missed.
func Nginx(text string) (any, error) { return canonical("nginx", nginx.Canonical, text) }

// Keepalived returns the canonical text of keepalived configuration.
//
// It drops comments, indentation, CRLF, needless double quotes and the place of braces. Line breaks between settings
// count, and a line with a backslash, a single quote or $NAME stays as it is. It sorts:
//
//   - the entries of unicast_peer, track_script and track_interface. Two for one address or name keep their order, and
//     so do peers of both IPv4 and IPv6, since the first sets the family.
//   - virtual addresses, except the first of the list and of each subnet. A list of more than 255 IPv4 or 76 IPv6
//     addresses keeps its order, since it may not fit one advert.
//   - scripts of different names, before their use.
//   - instances, unless they share a name, a router ID or an address, or have use_vmac, routes or rules.
//   - adjacent real servers under a stated rr or wrr, unless fwmark or group has servers of both families.
//
// Settings keep their order, and nothing moves past an include, $NAME=, @id or ~SEQ line. If conditions or definitions
// open or close blocks, the whole file keeps its order.
func Keepalived(text string) (any, error) { return canonical("keepalived", keepalived.Canonical, text) }

// HAProxy returns the canonical text of HAProxy configuration.
//
// It drops comments, indentation, CRLF, quotes and escapes. The spelling of a word that expands a variable counts, and
// so does a missing last line feed, which HAProxy refuses. It sorts:
//
//   - backends under one defaults section.
//   - ACLs of different names, before their use.
//   - adjacent servers under roundrobin and leastconn, and under first or hash-type consistent if each has an id. The
//     balance may come from defaults, but must be stated, since its default varies by version. Backup servers keep
//     their order, and so do servers with one cookie.
//
// Rules, settings and default-server keep their order. So does a whole file that uses .if, reads srv_id, be_id, fe_id
// or table_server_id, or names a proxy by its number, as in nbsrv(#2).
func HAProxy(text string) (any, error) { return canonical("haproxy", haproxy.Canonical, text) }
