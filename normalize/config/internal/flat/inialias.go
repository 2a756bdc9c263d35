package flat

import "strings"

// renamed lists, a row each, the names under which systemd 252 sets one thing. Names that differ only by Sec, v4 or
// v6 need no row: see aliasLinks and unversioned.
var renamed = indexRows(
	"IPv6PrefixDelegation IPv6SendRA", // sections
	"Address.AddPrefixRoute Address.PrefixRoute",
	"BatmanAdvanced.GatewayBandwidthDown BatmanAdvanced.GatewayBandwithDown",
	"BatmanAdvanced.GatewayBandwidthUp BatmanAdvanced.GatewayBandwithUp",
	"DHCP.UseDomainName DHCP.UseDomains",
	"DHCPv4.BlackList DHCPv4.DenyList",
	"DHCPv4.UseDomainName DHCPv4.UseDomains",
	"DHCPv6.RouteMetric IPv6AcceptRA.RouteMetric",
	"FairQueueing.InitialQuantum FairQueueing.InitialQuantumBytes",
	"FairQueueing.Quantum FairQueueing.QuantumBytes",
	"FairQueueingControlledDelay.MemoryLimit FairQueueingControlledDelay.MemoryLimitBytes",
	"FairQueueingControlledDelay.Quantum FairQueueingControlledDelay.QuantumBytes",
	"Files.PrivateUsersChown Files.PrivateUsersOwnership",
	"IPv6AcceptRA.BlackList IPv6AcceptRA.DenyList IPv6AcceptRA.PrefixDenyList",
	"IPv6AcceptRA.Token Network.IPv6Token",
	"Manager.CrashChVT Manager.CrashChangeVT",
	"Manager.RebootWatchdogSec Manager.ShutdownWatchdogSec",
	"Neighbor.LinkLayerAddress Neighbor.MACAddress",
	"Network.DHCPPrefixDelegation Network.DHCPv6PrefixDelegation",
	"Network.IPv4LL Network.LinkLocalAddressing",
	"Network.IPv4ProxyARP Network.ProxyARP",
	"Network.IPv6AcceptRA Network.IPv6AcceptRouterAdvertisements",
	"Network.IPv6PrefixDelegation Network.IPv6SendRA",
	"Time.NTP Time.Servers",
	"TokenBucketFilter.Burst TokenBucketFilter.BurstBytes",
	"TokenBucketFilter.LimitBytes TokenBucketFilter.LimitSize",
	"VRF.Table VRF.TableId",
	"VXLAN.ARPProxy VXLAN.ReduceARPProxy",
	"VXLAN.Id VXLAN.VNI",
	"WireGuard.FirewallMark WireGuard.FwMark",
)

// indexRows maps each name to the link of its row.
func indexRows(rows ...string) map[string]string {
	links := map[string]string{}
	for _, row := range rows {
		for name := range strings.FieldsSeq(row) {
			links[name] = aliasLink(row)
		}
	}
	return links
}

// aliasLink returns a key for order.Links that sorts after every name. It so changes nothing until two names share it.
func aliasLink(name string) string { return "\xff " + name }

// aliasLinks returns the links between a line and the systemd settings of other names whose order against it counts.
// One of them is row, if renamed lists the key; that row may name other sections too.
func aliasLinks(section, line string) (links []string, row string) {
	key, value, _ := strings.Cut(line, "=")
	key, value = strings.TrimRight(key, blanks), strings.TrimLeft(value, blanks)
	isTimeSpan := value != "" && '0' <= value[0] && value[0] <= '9' || strings.HasPrefix(value, "infinity")
	// RateLimitInterval=30s is the old name of RateLimitIntervalSec. Restart=always has nothing to do with RestartSec.
	if stem, hasUnit := strings.CutSuffix(key, "Sec"); hasUnit || isTimeSpan {
		links = append(links, aliasLink(stem))
	}
	// Also= expands specifiers such as %i as it is read. The other keys of [Install] wait for the end of the file.
	if key == "DefaultInstance" || key == "Also" && strings.Contains(value, "%") {
		links = append(links, aliasLink("%"))
	}
	if row = renamed[section+"."+key]; row != "" {
		links = append(links, row)
	}
	return links, row
}

// unversioned turns dhcpv4 into dhcp, the name that a section had before it was split by address family.
var unversioned = strings.NewReplacer("v4", "", "v6", "")
