package config_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// A list makes texts of any length whose items are free to move.
type list struct {
	name, format string
	head, tail   string
	item         string // "N" stands for a number, and "IP" for an address
}

var lists = []list{
	{"sites", "nginx", "http {\nserver { listen 80 default_server; }\n", "}\n", `
    upstream app-N {
        least_conn;
        server IP:8081 max_fails=3;
        server IP:8080 max_fails=3;
        keepalive 32;
    }
    # Site N.
    server {
        listen 80;
        server_name site-N.test;
        client_max_body_size 10m;
        location / {
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_set_header Host $host;
            proxy_set_header Connection "";
            proxy_read_timeout 60s;
            proxy_pass http://app-N;
        }
        location ~* \.(png|css)$ {
            expires 7d;
        }
        location = /ready {
            return 200 "site N";
        }
    }
`},
	{"upstream", "nginx", "upstream u {\n", "}\n", "server IP:80;\n"},
	{"map", "nginx", "map $uri $to {\n", "}\n", "/old/N /new/N;\n"},
	{"peers", "keepalived", "unicast_peer {\n", "}\n", "IP\n"},
	{"instances", "keepalived", "", "", "vrrp_script sN {\n}\nvrrp_instance iN {\ntrack_script { sN }\nvirtual_ipaddress { IP }\n}\n"},
	{"servers", "haproxy", "backend b\nbalance roundrobin\n", "", "server sN IP:80 check\n"},
	{"backends", "haproxy", "defaults\n", "", "backend bN\nacl a src IP\nserver s IP:80\n"},
	{"members", "json", "{", `"end": 0}`, `"kN": {"a": [N, "IP"]},`},
	{"members", "yaml", "", "", "kN: {a: [N, IP], on: yes}\n"},
	{"sections", "ini", "", "", "[sN]\nb = N\na = IP\n"},
	{"keys", "properties", "", "", "key.N = IP\n"},
	{"names", "env", "", "", "NAME_N=\"IP\"\n"},
	{"lines", "lines", "", "", "IP host-N\n"},
}

func (l list) text(numbers []int) string {
	var out strings.Builder
	out.WriteString(l.head)
	for _, n := range numbers {
		item := strings.ReplaceAll(l.item, "IP", fmt.Sprintf("10.%d.%d.%d", n>>16, n>>8&255, n&255))
		out.WriteString(strings.ReplaceAll(item, "N", fmt.Sprint(n)))
	}
	return out.String() + l.tail
}

func TestShuffledLists(t *testing.T) {
	for _, l := range lists {
		t.Run(l.format+"/"+l.name, func(t *testing.T) {
			random := rand.New(rand.NewPCG(1, 2))
			for n := 1; n < 60; n += 3 {
				want, numbers := read(t, l.format, l.text(random.Perm(n))), random.Perm(n)
				require.Equal(t, want, read(t, l.format, l.text(numbers)))
				require.NotEqual(t, want, read(t, l.format, l.text(numbers[1:])), "an item is gone")
				require.NotEqual(t, want, read(t, l.format, l.text(append(numbers, numbers[0]))), "an item repeats")
			}
		})
	}
}

// keepalived leaves out of its adverts the addresses that do not fit, so in a long list order picks them.
func TestVirtualAddressesBeyondOneAdvert(t *testing.T) {
	for item, fits := range map[string]int{"IP\n": 255, "fd00::N\n": 76} {
		l := list{head: "virtual_ipaddress {\n192.0.2.1\n", tail: "}\n", item: item}
		for _, n := range []int{fits, fits + 1} {
			random := rand.New(rand.NewPCG(1, 2))
			same := read(t, "keepalived", l.text(random.Perm(n-1))) == read(t, "keepalived", l.text(random.Perm(n-1)))
			assert.Equal(t, n == fits, same, "%d of %q", n, item)
		}
	}
}

// BenchmarkFormats reads shuffled lists of two lengths, to show how the cost grows.
func BenchmarkFormats(b *testing.B) {
	for _, l := range lists {
		for _, n := range []int{1_000, 10_000} {
			b.Run(fmt.Sprintf("%s/%s/%d", l.format, l.name, n), func(b *testing.B) {
				text := l.text(rand.New(rand.NewPCG(1, 2)).Perm(n))
				b.SetBytes(int64(len(text)))
				b.ReportAllocs()
				for b.Loop() {
					read(b, l.format, text)
				}
			})
		}
	}
}
