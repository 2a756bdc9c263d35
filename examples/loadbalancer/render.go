package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/normalize"
)

// self is the machine that the agent runs on.
const self = "192.0.2.9"

// files holds the configuration of each service.
type files map[string]string

// renderAsFound has the fault: whichever machine answered first leads.
func renderAsFound(machines []string) files {
	return files{"nginx": nginxConf(machines), "keepalived": keepalivedConf(machines, machines[0])}
}

// A cluster remembers its leader. A controller would keep that in its status.
type cluster struct{ leader string }

// render chooses first, so that the order of machines decides nothing.
func (c *cluster) render(machines []string) files {
	c.leader = normalize.Leader(c.leader, machines)
	peers := slices.SortedFunc(slices.Values(machines), normalize.Natural)
	// The upstream stays as found: if every proxy sorted it, all would ask the same server first.
	return files{"nginx": nginxConf(machines), "keepalived": keepalivedConf(peers, c.leader)}
}

func nginxConf(machines []string) string {
	var servers strings.Builder
	for _, m := range machines {
		fmt.Fprintf(&servers, "        server %s:30443;\n", m)
	}
	return fmt.Sprintf(`events {}
stream {
    upstream ingress {
%s    }
    server {
        listen 443;
        proxy_pass ingress;
    }
}
`, &servers)
}

func keepalivedConf(machines []string, leader string) string {
	state := "BACKUP"
	if leader == self {
		state = "MASTER"
	}
	var peers strings.Builder
	for _, m := range machines {
		if m != self {
			fmt.Fprintf(&peers, "        %s\n", m)
		}
	}
	return fmt.Sprintf(`vrrp_instance ingress {
    state %s
    interface eth0
    virtual_router_id 51
    unicast_src_ip %s
    unicast_peer {
%s    }
    virtual_ipaddress {
        192.0.2.200
    }
}
`, state, self, &peers)
}
