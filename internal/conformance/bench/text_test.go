package bench

import (
	"encoding/pem"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/pmezard/go-difflib/difflib"
	gonginx "github.com/tufanbarisyildirim/gonginx/parser"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

const nginxSite = `
    upstream app-%[1]d {
        least_conn;
        server %[2]s:8081 max_fails=3;
        server %[2]s:8080 max_fails=3;
        keepalive 32;
    }
    # Site %[1]d.
    server {
        listen 80;
        server_name site-%[1]d.test;
        client_max_body_size 10m;
        location / {
            proxy_set_header X-Forwarded-For $proxy_add_x_forwarded_for;
            proxy_set_header Host $host;
            proxy_set_header Connection "";
            proxy_read_timeout 60s;
            proxy_pass http://app-%[1]d;
        }
        location ~* \.(png|css)$ {
            expires 7d;
        }
        location = /ready {
            return 200 "site %[1]d";
        }
    }
`

// nginxSites returns a file of about size bytes. Its sites are shuffled and free to move, so all must be sorted.
func nginxSites(size int) (text string, sites int) {
	var blocks []string
	for i := 0; size > 0; i++ {
		blocks = append(blocks, fmt.Sprintf(nginxSite, i, fmt.Sprintf("10.%d.%d.%d", i>>16, i>>8&255, i&255)))
		size -= len(blocks[i])
	}
	return "http {\n    server { listen 80 default_server; }\n" + strings.Join(shuffled(blocks), "") + "}\n", len(blocks)
}

func canonicalNginx(text string) func() bool {
	return func() bool {
		result, err := config.Nginx(text)
		canonical, _ := result.(string)
		return err == nil && strings.HasPrefix(canonical, "http {\n    upstream app-0 {\n")
	}
}

func BenchmarkNginx(b *testing.B) {
	text, sites := nginxSites(5_000_000)
	measure(b, "Gonginx", func() bool {
		file, err := gonginx.NewStringParser(text, gonginx.WithSkipComments()).Parse()
		return err == nil && len(file.FindDirectives("http")[0].GetBlock().GetDirectives()) == 2*sites+1
	})
	measure(b, "Nginx", canonicalNginx(text))
}

func BenchmarkNginxGrowth(b *testing.B) {
	for _, kilobytes := range []int{500, 5_000, 50_000} {
		text, _ := nginxSites(kilobytes * 1000)
		measure(b, fmt.Sprint(kilobytes, "kB"), canonicalNginx(text))
	}
}

// BenchmarkFormatGrowth reads shuffled items, and then ten times as many.
func BenchmarkFormatGrowth(b *testing.B) {
	numbered := func(format string) func(int) string {
		return func(i int) string { return fmt.Sprintf(format, 1_000_000+i) }
	}
	objects := func(text string) (any, error) { return config.Objects([]byte(text)) }
	for _, f := range []struct {
		name   string
		format normalize.Format
		item   func(i int) string
	}{
		{"TOMLTables", config.TOML, numbered("[sinks.s%d]\nhost = 'db.test'\nport = 5432\ntags = ['a', 'b']\n")},
		{"TOMLKeys", config.TOML, numbered("key%d = 'value'\n")},
		{"TOMLArrays", config.TOML, numbered("[[sinks]]\nid = %d\ntls.verify = true\n")},
		{"Certificates", config.Certificates, func(i int) string {
			return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: fmt.Appendf(nil, "%-400d", i)}))
		}},
		{"Set", config.Set(","), numbered("host-%d.test,")},
		{"Keeping", config.Keeping(config.Nginx, regexp.MustCompile(`sha256:\w+`)), numbered("# sha256:%d\nallow 192.0.2.1;\n")},
		{"INI", config.INI, numbered("[s%d]\nRateLimitIntervalSec=1\nRateLimitInterval=2\nUser=a\n")},
		{"Objects", objects, numbered("---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: c%d\n")},
	} {
		for _, n := range []int{5_000, 50_000} {
			items := make([]string, n)
			for i := range items {
				items[i] = f.item(i)
			}
			text := strings.Join(shuffled(items), "")
			measure(b, fmt.Sprint(f.name, "/", n), func() bool {
				_, err := f.format(text)
				return err == nil
			})
		}
	}
}

// scatteredEdits returns a text of n lines, and the same with every second line changed.
func scatteredEdits(n int) (from, to string) {
	var x, y strings.Builder
	for i := range n {
		fmt.Fprintf(&x, "server host-%d weight=1;\n", i)
		fmt.Fprintf(&y, "server host-%d weight=%d;\n", i, 1+i%2)
	}
	return x.String(), y.String()
}

func printedDiff(from, to string) func() bool {
	return func() bool {
		r, err := diff.Diff(from, to)
		return err == nil && strings.Contains(r.String(), "+server host-1 weight=2;")
	}
}

func BenchmarkScatteredEdits(b *testing.B) {
	from, to := scatteredEdits(10_000)
	measure(b, "Difflib", func() bool {
		text, err := difflib.GetUnifiedDiffString(difflib.UnifiedDiff{A: difflib.SplitLines(from), B: difflib.SplitLines(to), Context: 2})
		return err == nil && strings.Contains(text, "+server host-1 weight=2;")
	})
	measure(b, "Diff", printedDiff(from, to))
	measure(b, "DiffTenTimes", printedDiff(scatteredEdits(100_000)))
}
