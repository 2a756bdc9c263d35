package kube

import (
	"github.com/steady/steady/internal/schema"
)

// strategies lists what the server does with a write of each kind. [First] has none of it, so it reaches no hash.
// The functions that these files name are in k8s.io/kubernetes.
func strategies() []func(*Table) {
	return []func(*Table){
		objectMetaStrategy, podSpecValidation, claimStrategy, clusterRoleStrategy, configMapStrategy, crdStrategy, cronJobStrategy,
		csiNodeStrategy, daemonSetStrategy, deploymentStrategy, deviceTaintStrategy, jobStrategy, podStrategy, replicationControllerStrategy,
		secretStrategy, serviceStrategy, statefulSetStrategy, storageClassStrategy, volumeStrategy, otherCoreKinds, otherKinds,
		sharedWorkloads, lifecycles,
	}
}

// objectMetaStrategy models BeforeUpdate, in k8s.io/apiserver/pkg/registry/rest.
func objectMetaStrategy(t *Table) {
	t.at("meta/v1.ObjectMeta").
		flag(schema.ReadOnly, "deletionTimestamp", "deletionGracePeriodSeconds").
		flag(schema.FromRequest, "name", "namespace")
}

// lifecycles says what goes with an object that is deleted. A workload that rolls says so in its own file.
func lifecycles(t *Table) {
	for name, holds := range map[string]string{
		"apiextensions/v1.CustomResourceDefinition": "every object of its kind",
		"core/v1.Namespace":                         "all that is in it",
		"core/v1.Node":                              "its pods",
		"core/v1.PersistentVolume":                  "its data",
		"core/v1.PersistentVolumeClaim":             "its data",
	} {
		t.at(name).lifecycle(schema.Lifecycle{Holds: holds})
	}
	for _, name := range []string{"apps/v1.ReplicaSet", "batch/v1.CronJob", "core/v1.Pod", "core/v1.ReplicationController"} {
		t.at(name).lifecycle(schema.Lifecycle{HasPods: true})
	}
}
