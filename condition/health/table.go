package health

import "slices"

// A row is what is known about a kind.
type row struct {
	judge func(*object) Verdict
	// statesGeneration means that the controller always writes status.observedGeneration. Until it has, a new
	// DaemonSet would look ready, with 0 of 0 pods available.
	statesGeneration bool
}

const (
	gatewayGroup       = "gateway.networking.k8s.io"
	gatewayExperiments = "gateway.networking.x-k8s.io"
	monitoringGroup    = "monitoring.coreos.com"
)

var table = map[kind]row{
	{"apps", "Deployment"}:        {judge: deployment, statesGeneration: true},
	{"apps", "ReplicaSet"}:        {judge: replicaSet, statesGeneration: true},
	{"apps", "StatefulSet"}:       {judge: statefulSet, statesGeneration: true},
	{"apps", "DaemonSet"}:         {judge: daemonSet, statesGeneration: true},
	{"", "ReplicationController"}: {judge: replicaSet, statesGeneration: true},
	{"batch", "Job"}:              {judge: job},

	{"", "Pod"}:                      {judge: pod},
	{"", "PersistentVolumeClaim"}:    {judge: persistentVolumeClaim},
	{"", "PersistentVolume"}:         {judge: persistentVolume},
	{"", "Node"}:                     {judge: onceTrue("Ready")},
	{"", "Service"}:                  {judge: service},
	{"networking.k8s.io", "Ingress"}: {judge: loadBalancer},

	{"apiextensions.k8s.io", "CustomResourceDefinition"}:   {judge: customResourceDefinition},
	{"apiregistration.k8s.io", "APIService"}:               {judge: onceTrue("Available")},
	{"autoscaling", "HorizontalPodAutoscaler"}:             {judge: autoscaler},
	{"certificates.k8s.io", "CertificateSigningRequest"}:   {judge: certificateRequest("certificate")},
	{"certificates.k8s.io", "PodCertificateRequest"}:       {judge: certificateRequest("certificateChain")},
	{"flowcontrol.apiserver.k8s.io", "FlowSchema"}:         {judge: flowSchema},
	{"networking.k8s.io", "ServiceCIDR"}:                   {judge: onceTrue("Ready")},
	{"policy", "PodDisruptionBudget"}:                      {judge: disruptionBudget},
	{"storage.k8s.io", "VolumeAttachment"}:                 {judge: volumeAttachment},
	{"storagemigration.k8s.io", "StorageVersionMigration"}: {judge: storageVersionMigration},

	{gatewayGroup, "GatewayClass"}:                {judge: accepted},
	{gatewayGroup, "Gateway"}:                     {judge: programmed},
	{gatewayGroup, "ListenerSet"}:                 {judge: programmed},
	{gatewayGroup, "HTTPRoute"}:                   {judge: route},
	{gatewayGroup, "GRPCRoute"}:                   {judge: route},
	{gatewayGroup, "TLSRoute"}:                    {judge: route},
	{gatewayGroup, "TCPRoute"}:                    {judge: route},
	{gatewayGroup, "UDPRoute"}:                    {judge: route},
	{gatewayGroup, "BackendTLSPolicy"}:            {judge: policy},
	{gatewayGroup, "ReferenceGrant"}:              {judge: exists},
	{gatewayExperiments, "XListenerSet"}:          {judge: programmed},
	{gatewayExperiments, "XBackendTrafficPolicy"}: {judge: policy},
	{gatewayExperiments, "XMesh"}:                 {judge: accepted},

	{monitoringGroup, "Alertmanager"}:    {judge: monitoringWorkload},
	{monitoringGroup, "Prometheus"}:      {judge: monitoringWorkload},
	{monitoringGroup, "PrometheusAgent"}: {judge: monitoringWorkload},
	{monitoringGroup, "ThanosRuler"}:     {judge: monitoringWorkload},
}

// configurationKinds are custom kinds, by group, for which no controller reports readiness.
var configurationKinds = map[string][]string{
	monitoringGroup: {"AlertmanagerConfig", "PodMonitor", "Probe", "PrometheusRule", "ScrapeConfig", "ServiceMonitor"},

	"extensions.istio.io": {"WasmPlugin"},
	"networking.istio.io": {
		"DestinationRule", "EnvoyFilter", "Gateway", "ProxyConfig", "ServiceEntry", "Sidecar", "VirtualService",
		"WorkloadEntry", "WorkloadGroup",
	},
	"security.istio.io":  {"AuthorizationPolicy", "PeerAuthentication", "RequestAuthentication"},
	"telemetry.istio.io": {"Telemetry"},

	"traefik.io": {
		"IngressRoute", "IngressRouteTCP", "IngressRouteUDP", "Middleware", "MiddlewareTCP", "ServersTransport",
		"ServersTransportTCP", "TLSOption", "TLSStore", "TraefikService",
	},

	"cloud.google.com":           {"BackendConfig"},
	"k8s.cni.cncf.io":            {"NetworkAttachmentDefinition"},
	"secrets-store.csi.x-k8s.io": {"SecretProviderClass"},
	"snapshot.storage.k8s.io":    {"VolumeSnapshotClass"},
}

func rowFor(k kind, all []Probe) (row, error) {
	probes, err := probesFor(k, all)
	switch r, listed := table[k]; {
	case err != nil:
		return row{}, err
	case len(probes) > 0:
		return row{judge: byProbes(probes)}, nil
	case listed:
		return r, nil
	case builtIn[k.group]:
		return row{judge: exists}, nil
	case slices.Contains(configurationKinds[k.group], k.name):
		return row{judge: configuration}, nil
	}
	return row{judge: custom}, nil
}

func exists(*object) Verdict { return ready }

func onceTrue(conditionType string) func(*object) Verdict {
	return func(o *object) Verdict { return o.condition(o.status, conditionType).progress() }
}
