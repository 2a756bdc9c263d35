package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// These kinds have no strategy but what Validate<Kind>Update refuses, in pkg/apis/<group>/validation.
// One that comes to need a hook gets a file of its own.

func otherCoreKinds(t *Table) {
	t.at("core/v1.NamespaceSpec").flag(schema.ReadOnly, "finalizers")
	t.at("core/v1.Node").
		immutableWhen(onceSet("spec", "podCIDR"), "spec.podCIDR", "spec.podCIDRs").
		immutable("spec.externalID").
		immutableWhen(onceSet("spec", "providerID"), "spec.providerID")
	t.at("core/v1.NodeSpec").flag(schema.ServerSet, "podCIDR", "podCIDRs", "taints")
	t.at("core/v1.ResourceQuota").immutableWhen(func(e schema.Edit) bool {
		from, to := texts(e.Old.Get("spec", "scopes")), texts(e.New.Get("spec", "scopes"))
		slices.Sort(from)
		slices.Sort(to)
		return !slices.Equal(slices.Compact(from), slices.Compact(to)) // the server passes over order and repeats
	}, "spec.scopes")
	t.at("core/v1.ServiceAccount").flag(schema.ServerSet, "secrets", "imagePullSecrets")
}

func otherKinds(t *Table) {
	const admission = "admissionregistration/v1."
	t.at(admission + "MatchCondition").needs("expression")
	t.at(admission+"MutatingWebhook").needs("clientConfig", "sideEffects", "admissionReviewVersions")
	t.at(admission+"ParamRef").oneOf("name", "selector")
	t.at(admission+"ServiceReference").needs("name", "namespace")
	t.at(admission+"ValidatingWebhook").needs("clientConfig", "sideEffects", "admissionReviewVersions")
	t.at(admission+"WebhookClientConfig").oneOf("url", "service")

	t.at("apiregistration/v1.APIServiceSpec").
		atMostOneOf("caBundle", "insecureSkipTLSVerify").
		validWhen("caBundle", has("service")).
		validWhen("insecureSkipTLSVerify", has("service"))
	t.at("apiregistration/v1.ServiceReference").needs("name", "namespace")

	t.at("apps/v1.ControllerRevision").immutable("data")
	t.at("apps/v1.ReplicaSet").immutable("spec.selector").strategy(schema.Strategy{PrepareForUpdate: validateSelector})

	t.at("certificates/v1.CertificateSigningRequest").flag(schema.Untracked, "spec").immutable("spec")
	t.at("certificates/v1.CertificateSigningRequestSpec").flag(schema.ReadOnly, "username", "uid", "groups", "extra")
	t.at("certificates/v1.ClusterTrustBundle").immutable("spec.signerName")
	t.at("certificates/v1.PodCertificateRequest").immutable("spec")

	t.at("flowcontrol/v1.FlowDistinguisherMethod").needs("type")
	t.at("flowcontrol/v1.LimitResponse").validWhen("queuing", is("type", "Queue"))
	t.at("flowcontrol/v1.PriorityLevelConfigurationSpec").atMostOneOf("limited", "exempt")

	t.at("discovery/v1.EndpointSlice").immutable("addressType")
	t.at("networking/v1.IPAddress").immutable("spec.parentRef")
	t.at("networking/v1.IngressBackend").oneOf("service", "resource")
	t.at("networking/v1.IngressClass").immutable("spec.controller")
	t.at("networking/v1.IngressClassParametersReference").
		validWhen("namespace", is("scope", "Namespace")).
		validWhen("scope", func(m value.Members) bool { return has("namespace")(m) || !is("scope", "Namespace")(m) }).
		needs("kind", "name")
	t.at("networking/v1.ServiceCIDR").immutableWhen(schema.Once(func(e schema.Edit) bool {
		from, to := texts(e.Old.Get("spec", "cidrs")), texts(e.New.Get("spec", "cidrs"))
		return len(to) < len(from) || !slices.Equal(from, to[:len(from)]) // a second family may be appended
	}), "spec.cidrs")

	t.at("node/v1.RuntimeClass").immutable("handler")
	t.at("policy/v1.PodDisruptionBudgetSpec").atMostOneOf("minAvailable", "maxUnavailable")
	t.at("scheduling/v1.PriorityClass").immutable("value", "preemptionPolicy")

	t.at("rbac/v1.ClusterRoleBinding").immutable("roleRef")
	t.at("rbac/v1.RoleBinding").immutable("roleRef")

	t.at("resource/v1.ResourceClaim").immutable("spec")
	t.at("resource/v1.ResourceClaimTemplate").immutable("spec")
	t.at("resource/v1.ResourceSlice").immutable("spec.driver", "spec.nodeName", "spec.pool.name")
	t.at("resource/v1.ResourceSliceSpec").atMostOneOf("nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection")

	t.at("storage/v1.CSIDriver").immutable("spec.attachRequired", "spec.volumeLifecycleModes")
	t.at("storage/v1.CSIStorageCapacity").immutable("nodeTopology", "storageClassName")
	t.at("storage/v1.VolumeAttachment").immutable("spec")
	t.at("storage/v1.VolumeAttributesClass").immutable("driverName", "parameters")
	t.at("storagemigration/v1.StorageVersionMigration").immutable("spec")
}
