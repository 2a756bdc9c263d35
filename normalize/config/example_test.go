package config_test

import (
	"fmt"
	"regexp"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

func ExampleNginx() {
	canonical, err := config.Nginx(`
		upstream workers { server 192.0.2.94:30443; server 192.0.2.82:30443; }
		upstream sticky  { server 192.0.2.94:30443; server 192.0.2.82:30443; ip_hash; }`)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Print(canonical)
	// Output:
	// upstream sticky {
	//     server 192.0.2.94:30443;
	//     server 192.0.2.82:30443;
	//     ip_hash;
	// }
	// upstream workers {
	//     server 192.0.2.82:30443;
	//     server 192.0.2.94:30443;
	// }
}

func ExampleNginx_error() {
	_, err := config.Nginx("location / {\n    return 200 \"secret;\n}\n")
	fmt.Println(err)
	// Output: config: nginx: line 2, column 16: a quote is never closed
}

func ExampleKeepalived() {
	render := func(state, first, second string) any {
		canonical, _ := config.Keepalived(fmt.Sprintf(`vrrp_instance VI_0 {
			state %s
			unicast_peer {
				%s
				%s
			}
		}`, state, first, second))
		return canonical
	}
	running := render("MASTER", "192.0.2.1", "192.0.2.2")
	fmt.Println("peers swapped, same:", running == render("MASTER", "192.0.2.2", "192.0.2.1"))
	fmt.Println("state changed, same:", running == render("BACKUP", "192.0.2.1", "192.0.2.2"))
	// Output:
	// peers swapped, same: true
	// state changed, same: false
}

func ExampleHAProxy() {
	canonical, _ := config.HAProxy(`
backend web
  balance roundrobin
  server two 192.0.2.2:80 check # added last
  server one 192.0.2.1:80 check
`)
	fmt.Print(canonical)
	// Output:
	// backend web
	//     balance roundrobin
	//     server one 192.0.2.1:80 check
	//     server two 192.0.2.2:80 check
}

func ExampleJSON() {
	tree, _ := config.JSON(`{"version": 1.10, "mode": "fast", "mode": "safe"}`)
	fmt.Println(tree)
	// Output: map[mode:map[!occurrence 1:fast !occurrence 2:safe] version:1.10]
}

func ExampleYAML() {
	tree, _ := config.YAML("server: {port: 8080, debug: no} # no is false to some readers")
	fmt.Println(tree)
	// Output: map[server:map[debug:map[!unquoted:no] port:8080]]
}

func ExampleINI() {
	canonical, _ := config.INI(`
[Service]
Type = oneshot
ExecStart = /bin/prepare
ExecStart = /bin/finish
`)
	fmt.Print(canonical)
	// Output:
	// [Service]
	// ExecStart=/bin/prepare
	// ExecStart=/bin/finish
	// Type=oneshot
}

func ExampleProperties() {
	canonical, _ := config.Properties("#Mon Jan 05 10:00:00 UTC 2026\nport : 8080\nhosts one,\\\n  two\n")
	fmt.Print(canonical)
	// Output:
	// hosts=one,two
	// port=8080
}

func ExampleEnv() {
	canonical, _ := config.Env("PORT=5432\nHOST=db\nADDRESS=$HOST:$PORT\n")
	fmt.Print(canonical)
	// Output:
	// HOST=db
	// PORT=5432
	// ADDRESS=$HOST:$PORT
}

func ExamplePEM() {
	canonical, _ := config.PEM("Renewed on Monday.\r\n-----BEGIN DATA-----\r\nc3Rl\r\nYWR5\r\n-----END DATA-----\r\n")
	fmt.Print(canonical)
	// Output:
	// -----BEGIN DATA-----
	// c3RlYWR5
	// -----END DATA-----
}

func ExampleLines() {
	canonical, _ := config.Lines("192.0.2.2 two\n192.0.2.1 one")
	fmt.Print(canonical)
	// Output:
	// 192.0.2.1 one
	// 192.0.2.2 two
}

func ExampleObjects() {
	objects, err := config.Objects([]byte(`
apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: List
items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: flags}, immutable: yes}
`))
	if err != nil {
		panic(err)
	}
	for _, object := range objects {
		fmt.Println(object)
	}
	// Output:
	// map[apiVersion:v1 kind:Namespace metadata:map[name:shop]]
	// map[apiVersion:v1 immutable:true kind:ConfigMap metadata:map[name:flags]]
}

func ExampleTOML() {
	before := "[sink]\nlabels = { zone = 'a', tier = 'web' }\nretries = 3\n"
	after := "sink.retries = 4\n\n[sink.labels]\ntier = \"web\"\nzone = \"a\"\n"
	report, err := diff.Diff(before, after, normalize.Text(".", config.TOML))
	if err != nil {
		panic(err)
	}
	fmt.Println(report)
	// Output: sink.retries: 3 → 4
}

func ExampleCertificates() {
	const (
		a = "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n"
		b = "-----BEGIN CERTIFICATE-----\nYg==\n-----END CERTIFICATE-----\n"
	)
	fmt.Println(diff.Equal(a+b, "# renewed\n"+b+a+b, normalize.Text(".", config.Certificates)))
	// Output: true <nil>
}

func ExampleSet() {
	gates := normalize.Text(".", config.Set(","))
	fmt.Println(diff.Equal("Fast=true,Safe=false", "Safe=false,Fast=true", gates))
	// Output: true <nil>
}

func ExampleKeeping() {
	before := "# certificate sha256:1f0a\nssl_certificate /etc/tls/shop.pem;\n"
	renewed := "# certificate sha256:77c2\nssl_certificate /etc/tls/shop.pem;\n"
	withDigests := config.Keeping(config.Nginx, regexp.MustCompile(`sha256:[0-9a-f]+`))

	fmt.Println(diff.Equal(before, renewed, normalize.Text(".", config.Nginx)))
	fmt.Println(diff.Equal(before, renewed, normalize.Text(".", withDigests)))
	// Output:
	// true <nil>
	// false <nil>
}
