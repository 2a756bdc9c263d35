package kube

// resources curates resource.k8s.io, the API of dynamic resource allocation.
func resources(t *Table) {
	for _, name := range []string{"resource/v1.ExactDeviceRequest", "resource/v1.DeviceSubRequest"} {
		t.at(name).
			defaults(`{"allocationMode": "ExactCount"}`).
			defaultWhen("count", `1`, is("allocationMode", "", "ExactCount"))
	}
	t.at("resource/v1.DeviceRequest").ordered("firstAvailable")
	t.at("resource/v1.DeviceClaim").ordered("requests", "config")
	t.at("resource/v1.DeviceClassSpec").ordered("config")
	t.at("resource/v1.ResourceSliceSpec").ordered("devices")
}
