package controller

import (
	"fmt"
	"net"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/steady/steady/normalize"
	"github.com/steady/steady/normalize/config"
)

const nginxConf = `events {}
http {
    upstream backends {
%s    }
    server {
        listen %d;
        location / { proxy_pass http://backends; }
    }
}
`

// nginxRule compares the file by what it means to nginx, so the order of the backends is no change.
var nginxRule = normalize.MustCompile(normalize.Text(`data["nginx.conf"]`, config.Nginx))

// nginxConfig returns the data of the ConfigMap, and a checksum that changes only with its meaning.
// The backends stay in the order in which the cache lists them, which differs from pass to pass.
func (p *pool) nginxConfig() (data map[string]string, checksum string, err error) {
	var servers strings.Builder
	for _, pod := range p.backends {
		fmt.Fprintf(&servers, "        server %s;\n", net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(p.proxy.Spec.BackendPort))))
	}
	if len(p.backends) == 0 {
		servers.WriteString("        server 127.0.0.1 down;\n") // nginx refuses an empty upstream.
	}
	data = map[string]string{"nginx.conf": fmt.Sprintf(nginxConf, servers.String(), port)}
	checksum, err = normalize.Hash(corev1.ConfigMap{Data: data}, nginxRule)
	return data, checksum, err
}
