package kube

import (
	"github.com/steady/steady/internal/imageref"
	"github.com/steady/steady/internal/value"
)

// images models the default pull policy of SetDefaults_Container and SetDefaults_Volume, in pkg/apis/core/v1.
func images(t *Table) {
	t.at("core/v1.Container").defaultIf("imagePullPolicy", parsedPullPolicy("image"))
	t.at("core/v1.EphemeralContainer").defaultIf("imagePullPolicy", parsedPullPolicy("image"))
	t.at("core/v1.ImageVolumeSource").defaultIf("pullPolicy", parsedPullPolicy("reference"))
}

// parsedPullPolicy is Always for a valid reference to the tag latest. The server stores
// an invalid one too, such as https://example.com/app, but finds no tag in it.
func parsedPullPolicy(field string) func(value.Members) value.Value {
	always, ifNotPresent := value.Of("Always"), value.Of("IfNotPresent")
	return func(m value.Members) value.Value {
		if imageref.IsLatest(m.Get(field).Text()) {
			return always
		}
		return ifNotPresent
	}
}
