package nginx

import (
	"strings"

	"github.com/steady/steady/normalize/config/internal/order"
)

// The kinds of directive, in the order of canonical text. Directives of different kinds may pass each other.
const (
	kindListen     order.Group = iota + 1 // keep their order
	kindServerName                        // keep their order
	kindSetting                           // those of one name keep their order
	kindHeader                            // those that set one header keep their order
	kindAccess                            // free within a run of one name
	kindScript                            // keep their order: they run as one script
	kindHandler                           // keep their order: the last one serves the request
	kindMap                               // those that set one variable keep their order
	kindUpstream                          // free
	kindLocation                          // free
	kindRegex                             // locations and map keys that keep their order: the first match wins
	kindServer                            // see placeServers
)

// kinds lists the directives that may move. Any other is pinned.
//
// A setting belongs here only if nginx stores its value and looks at it after the whole file is read.
// log_format, proxy_redirect and map_hash_bucket_size, for example, act at once.
var kinds = index(map[order.Group]string{
	kindListen:     "listen",
	kindServerName: "server_name",
	kindHeader:     "add_header proxy_set_header",
	kindAccess:     "allow deny",
	kindScript:     "break if return rewrite set",
	kindHandler:    "fastcgi_pass grpc_pass memcached_pass proxy_pass scgi_pass uwsgi_pass",
	kindMap:        "map",
	kindUpstream:   "upstream",
	kindLocation:   "location",
	kindServer:     "server",
	kindSetting: `
		daemon error_log pid user worker_priority worker_processes worker_rlimit_core worker_rlimit_nofile
		worker_shutdown_timeout
		accept_mutex accept_mutex_delay multi_accept use worker_connections

		absolute_redirect access_log alias auth_basic auth_basic_user_file auth_request autoindex
		autoindex_exact_size autoindex_format autoindex_localtime charset chunked_transfer_encoding
		client_body_buffer_size client_body_temp_path client_body_timeout client_header_buffer_size
		client_header_timeout client_max_body_size default_type error_page etag expires http2
		http2_max_concurrent_streams if_modified_since ignore_invalid_headers index internal keepalive_requests
		keepalive_time keepalive_timeout large_client_header_buffers limit_conn_status limit_rate limit_rate_after
		limit_req_status lingering_close lingering_time lingering_timeout log_not_found log_subrequest
		merge_slashes open_file_cache open_file_cache_errors open_file_cache_min_uses open_file_cache_valid
		port_in_redirect real_ip_header real_ip_recursive recursive_error_pages reset_timedout_connection
		resolver resolver_timeout rewrite_log root satisfy send_timeout sendfile sendfile_max_chunk
		server_name_in_redirect server_names_hash_bucket_size server_names_hash_max_size server_tokens
		set_real_ip_from tcp_nodelay tcp_nopush try_files types_hash_bucket_size types_hash_max_size
		underscores_in_headers variables_hash_bucket_size variables_hash_max_size

		gzip gzip_buffers gzip_comp_level gzip_disable gzip_http_version gzip_min_length gzip_proxied gzip_static
		gzip_types gzip_vary

		fastcgi_buffer_size fastcgi_buffering fastcgi_buffers fastcgi_connect_timeout fastcgi_index
		fastcgi_intercept_errors fastcgi_param fastcgi_read_timeout fastcgi_send_timeout
		grpc_connect_timeout grpc_read_timeout grpc_send_timeout

		proxy_buffer_size proxy_buffering proxy_buffers proxy_busy_buffers_size proxy_cache_key
		proxy_connect_timeout proxy_headers_hash_bucket_size proxy_headers_hash_max_size proxy_hide_header
		proxy_http_version proxy_ignore_client_abort proxy_intercept_errors proxy_max_temp_file_size proxy_method
		proxy_next_upstream proxy_next_upstream_timeout proxy_next_upstream_tries proxy_pass_request_body
		proxy_pass_request_headers proxy_protocol proxy_read_timeout proxy_request_buffering proxy_responses
		proxy_send_timeout proxy_socket_keepalive proxy_ssl_name proxy_ssl_protocols proxy_ssl_server_name
		proxy_ssl_trusted_certificate proxy_ssl_verify proxy_ssl_verify_depth proxy_timeout

		ssl_buffer_size ssl_certificate ssl_certificate_key ssl_ciphers ssl_client_certificate ssl_dhparam
		ssl_early_data ssl_ecdh_curve ssl_prefer_server_ciphers ssl_preread ssl_protocols ssl_reject_handshake
		ssl_session_cache ssl_session_tickets ssl_session_timeout ssl_stapling ssl_stapling_verify
		ssl_trusted_certificate ssl_verify_client ssl_verify_depth`,
})

// A scope says what the lines of a block are.
type scope uint8

const (
	scopeUnknown scope = iota // anything, so they keep their order
	scopeDirectives
	scopeUpstream
	scopeMap
)

// scopes lists the blocks whose lines are known.
var scopes = index(map[scope]string{
	scopeDirectives: "events http if limit_except location mail server stream",
	scopeUpstream:   "upstream",
	scopeMap:        "map",
})

// evenUpstream lists what an upstream may hold beside its servers, and still give them shares that ignore their order.
var evenUpstream = set(`keepalive keepalive_requests keepalive_time keepalive_timeout least_conn random resolver
	resolver_timeout zone`)

func index[V comparable](lists map[V]string) map[string]V {
	table := map[string]V{}
	for value, names := range lists {
		for name := range strings.FieldsSeq(names) {
			table[name] = value
		}
	}
	return table
}

func set(names string) map[string]bool { return index(map[bool]string{true: names}) }
