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

// configMap lists the backends in the order in which the cache does, which differs from pass to pass.
func (p *pool) configMap() *corev1.ConfigMap {
	var servers strings.Builder
	for _, pod := range p.backends {
		fmt.Fprintf(&servers, "        server %s;\n", net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(p.proxy.Spec.BackendPort))))
	}
	if len(p.backends) == 0 {
		servers.WriteString("        server 127.0.0.1 down;\n") // nginx refuses an empty upstream.
	}
	return &corev1.ConfigMap{
		ObjectMeta: p.meta(front, nil),
		Data:       map[string]string{"nginx.conf": fmt.Sprintf(nginxConf, servers.String(), port)},
	}
}
