package health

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
)

var table = map[kind]row{
	{"apps", "Deployment"}:  {judge: deployment, statesGeneration: true},
	{"apps", "ReplicaSet"}:  {judge: replicaSet, statesGeneration: true},
	{"apps", "StatefulSet"}: {judge: statefulSet, statesGeneration: true},
	{"apps", "DaemonSet"}:   {judge: daemonSet, statesGeneration: true},
	{"batch", "Job"}:        {judge: job},

	{"", "Pod"}:                      {judge: pod},
	{"", "PersistentVolumeClaim"}:    {judge: claim},
	{"", "Service"}:                  {judge: service},
	{"networking.k8s.io", "Ingress"}: {judge: loadBalancer},

	{"apiextensions.k8s.io", "CustomResourceDefinition"}: {judge: customResourceDefinition},
	{"apiregistration.k8s.io", "APIService"}:             {judge: apiService},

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
}

func rowFor(k kind, probes []Probe) (row, error) {
	probe, err := probeFor(k, probes)
	switch r, listed := table[k]; {
	case err != nil:
		return row{}, err
	case probe != nil:
		return row{judge: probe.judge}, nil
	case listed:
		return r, nil
	case builtIn[k.group]:
		return row{judge: exists}, nil
	}
	return row{judge: custom}, nil
}

func exists(*object) Verdict { return ready }
