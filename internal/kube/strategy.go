package kube

import (
	"github.com/steady/steady/internal/schema"
)

// strategies lists what the server does with a write of each kind. [First] has none of it, so it reaches no hash.
// The functions that these files name are in k8s.io/kubernetes.
func strategies() []func(*Table) {
	return []func(*Table){
		objectMetaStrategy, podSpecValidation, claimStrategy, configMapStrategy, crdStrategy, csiNodeStrategy,
		daemonSetStrategy, deploymentStrategy, jobStrategy, podStrategy, secretStrategy, serviceStrategy,
		statefulSetStrategy, storageClassStrategy, volumeStrategy, otherCoreKinds, otherKinds,
	}
}

// objectMetaStrategy models BeforeUpdate, in k8s.io/apiserver/pkg/registry/rest.
func objectMetaStrategy(t *Table) {
	t.at("meta/v1.ObjectMeta").
		flag(schema.ReadOnly, "deletionTimestamp", "deletionGracePeriodSeconds").
		flag(schema.FromRequest, "name", "namespace")
}
