# What the cluster holds before the first case. Generated objects refer to these by name.
- {apiVersion: v1, kind: Namespace, metadata: {name: work}}
- {apiVersion: v1, kind: Namespace, metadata: {name: limited}} # for LimitRanges and quotas, away from pods
- {apiVersion: v1, kind: Namespace, metadata: {name: rewritten}} # by a webhook
- {apiVersion: v1, kind: Namespace, metadata: {name: ranged}} # for a pod under a LimitRange
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: ranged}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: work}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: a, namespace: work}}
- {apiVersion: v1, kind: ServiceAccount, metadata: {name: b, namespace: work}, imagePullSecrets: [{name: registry}]}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}, value: 1}
- {apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: b}, value: 2, preemptionPolicy: Never}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: a}, handler: a}
- {apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: b}, handler: b, overhead: {podFixed: {cpu: 100m}}}
- apiVersion: storage.k8s.io/v1
  kind: StorageClass
  metadata: {name: a, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  provisioner: example.com/a
  allowVolumeExpansion: true
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: b}, provisioner: example.com/b, allowVolumeExpansion: true}
- {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: c}, provisioner: example.com/c, allowVolumeExpansion: true}
