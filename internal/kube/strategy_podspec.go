package kube

// podSpecValidation models what ValidatePodSpec, in pkg/apis/core/validation, refuses wherever a pod spec stands.
// Another manager's field can make a merge invalid in these ways.
func podSpecValidation(t *Table) {
	t.at("core/v1.PodSpec").
		validWhen("hostPID", notBoth("hostPID", "shareProcessNamespace")).
		validWhen("shareProcessNamespace", notBoth("hostPID", "shareProcessNamespace"))
	t.at("core/v1.PodResourceClaim").oneOf("resourceClaimName", "resourceClaimTemplateName")
	t.at("core/v1.TopologySpreadConstraint").needs("maxSkew")

	for _, name := range []string{"core/v1.Container", "core/v1.EphemeralContainer"} {
		t.at(name).uniqueNames("ports", "volumeDevices").needs("image")
	}
	t.at("core/v1.VolumeMount").atMostOneOf("subPath", "subPathExpr").needs("name")
	t.at("core/v1.VolumeDevice").needs("name")
	t.at("core/v1.EnvVar").atMostOneOf("value", "valueFrom")
	t.at("core/v1.EnvVarSource").oneOf("configMapKeyRef", "fieldRef", "fileKeyRef", "resourceFieldRef", "secretKeyRef")
	t.at("core/v1.SeccompProfile").validWhen("localhostProfile", is("type", "Localhost"))
	t.at("core/v1.AppArmorProfile").validWhen("localhostProfile", is("type", "Localhost"))
	t.at("core/v1.Probe").oneOf("exec", "httpGet", "tcpSocket", "grpc")
	t.at("core/v1.LifecycleHandler").oneOf("exec", "httpGet", "tcpSocket", "sleep")
	t.at("core/v1.HTTPGetAction").needs("port")

	t.at("core/v1.Volume").atMostOneOf(t.fieldNames("core/v1.VolumeSource")...)
	t.at("core/v1.FCVolumeSource").oneOf("targetWWNs", "wwids")
	t.at("core/v1.FlockerVolumeSource").oneOf("datasetName", "datasetUUID")
	for source, field := range map[string]string{
		"AzureDisk": "diskName", "ConfigMap": "name", "HostPath": "path", "Image": "reference", "Secret": "secretName",
		"ISCSI": "iqn", "ISCSIPersistent": "iqn", "RBD": "image", "RBDPersistent": "image", "ScaleIO": "gateway", "ScaleIOPersistent": "gateway",
	} {
		t.at("core/v1." + source + "VolumeSource").needs(field)
	}
}
