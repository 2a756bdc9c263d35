# Small cases of what generated objects have shown. Each runs under apply and under update, unless "only" names one.
# The controller creates an object; another manager may write its status, update it or apply to it; and the
# controller then wants it patched. "status", "theyUpdate" and "want" are JSON merge patches, in which <null> writes a null.
# The server gives the verdict, and -update records it in diff/testdata/server.jsonl.

- name: pod-requests-default-to-its-containers
  kind: Pod
  create: &limitedPod
    spec:
      resources: {limits: {cpu: "8", memory: 1Gi}}
      initContainers:
        - {name: proxy, image: web, restartPolicy: Always, resources: {requests: {cpu: 500m}}}
        - {name: setup, image: web, resources: {requests: {cpu: 1200m}}}
      containers: [{name: web, image: web, resources: {limits: {cpu: "1"}}}]
- name: pod-request-of-its-own-is-dropped
  kind: Pod
  only: update
  create: {spec: {resources: {limits: {cpu: "8"}, requests: {cpu: "2"}}, containers: [{name: web, image: web}]}}
  want: {spec: {resources: {requests: null}}}
- name: pod-with-default-requests-gets-another-image
  kind: Pod
  create: *limitedPod
  want: {spec: {containers: [{name: web, image: "web:latest", resources: {limits: {cpu: "1"}}}]}}
- name: pod-selectors-gain-label-keys
  kind: Pod
  create:
    metadata: {labels: {a: b}}
    spec:
      containers: [{name: web, image: web}]
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [a]}]
  want: {metadata: {annotations: {a: b}}}
- name: pod-selector-has-its-own-requirement-on-a-label-key
  kind: Pod
  create:
    metadata: {labels: {tenant: a}}
    spec:
      containers: [{name: web, image: web}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: pool, mismatchLabelKeys: [tenant], labelSelector: {matchExpressions: [{key: tenant, operator: Exists}]}}
- name: gated-pod-narrows-its-nodes
  kind: Pod
  create: &gatedPod
    spec:
      schedulingGates: [{name: a}]
      containers: [{name: web, image: web}]
      affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
        {matchExpressions: [&a {key: a, operator: Exists}]}, &second {matchExpressions: [&b {key: b, operator: Exists}]}]}}}
  want: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*a, *b]}, *second]}}}}}
- name: gated-pod-drops-a-term
  kind: Pod
  create: *gatedPod
  want: {spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [*second]}}}}}
- name: volume-that-they-name-becomes-an-empty-dir
  kind: PodTemplate
  create: {template: {spec: {containers: [{name: web, image: web}], volumes: [{name: a, hostPath: {path: /a}}]}}}
  theyApply: {template: {spec: {volumes: [{name: a}]}}}
  want: {template: {spec: {volumes: null}}}
- name: pod-gets-an-admitted-toleration-back
  kind: Pod
  create: {spec: {containers: [{name: web, image: web}], tolerations: [{key: a, operator: Exists}]}}
  theyUpdate: {spec: {tolerations: [{key: a, operator: Exists}, {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute}]}}
- name: pod-displaces-an-admitted-toleration
  kind: Pod
  create: {spec: {containers: [{name: web, image: web}]}}
  want: {spec: {tolerations: [{operator: Exists}]}}
- name: controller-outgrows-its-default-selector
  kind: ReplicationController
  create: {spec: {template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: web}]}}}}
  want: {spec: {template: {metadata: {labels: {a: c}}}}}
- name: daemon-set-starts-rolling
  kind: DaemonSet
  create:
    spec:
      selector: {matchLabels: {a: b}}
      template: {metadata: {labels: {a: b}}, spec: {containers: [{name: web, image: web}]}}
      updateStrategy: {type: OnDelete, rollingUpdate: {}}
  want: {spec: {updateStrategy: {type: RollingUpdate}}}

- name: job-selector-gains-the-uid
  kind: Job
  create: {spec: {selector: {}, template: &jobPod {spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}
  want: {spec: {activeDeadlineSeconds: 60}}
- name: job-stops-naming-its-selector
  kind: Job
  create: {spec: {selector: {}, template: *jobPod}}
  want: {spec: {selector: null, activeDeadlineSeconds: 60}}
- name: job-loses-a-generated-label
  kind: Job
  create: {spec: {template: *jobPod}}
  theyUpdate: {metadata: {labels: {controller-uid: null}}}
- name: job-keeps-the-labels-of-its-template
  kind: Job
  create: {spec: {template: {<<: *jobPod, metadata: {labels: {a: b}}}}}
  want: {metadata: {annotations: {a: b}}}

- name: headless-service-rests
  kind: Service
  create: {spec: {clusterIP: None, selector: {app: web}}}
- name: service-gains-a-second-family
  kind: Service
  create: {spec: {ipFamilyPolicy: PreferDualStack, ipFamilies: [IPv4], ports: [{port: 80}]}}
  want: {spec: {selector: {app: web}}}
- name: service-stops-allocating-node-ports
  kind: Service
  create: {spec: {type: LoadBalancer, ports: [{port: 80}]}}
  want: {spec: {allocateLoadBalancerNodePorts: false}}
- name: service-keeps-its-health-check-port
  kind: Service
  create: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, healthCheckNodePort: 30004, ports: [{port: 80}]}}
  want: {spec: {healthCheckNodePort: null}}
- name: service-moves-its-health-check-port
  kind: Service
  create: {spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}}
  want: {spec: {healthCheckNodePort: 30004}}
- name: service-moves-a-node-port-to-another-port
  kind: Service
  create: {spec: {type: NodePort, ports: [{name: a, port: 80, nodePort: 30001}, {name: b, port: 443, nodePort: 30002}]}}
  want: {spec: {ports: [{name: a, port: 80}, {name: b, port: 443, nodePort: 30001}]}}
- name: service-is-given-a-shared-node-port
  kind: Service
  create: {spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30001}, {name: b, port: 53, protocol: UDP}]}}
- name: service-stops-stating-a-shared-node-port
  kind: Service
  create: &sharedNodePort
    spec:
      type: NodePort
      ports: [{name: a, port: 53, nodePort: 30001}, {name: b, port: 53, protocol: UDP, nodePort: 30001}, {name: c, port: 80, nodePort: 30002}]
  want: {spec: {ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP, nodePort: 30001}, {name: c, port: 80}]}}
- name: service-stops-stating-both-shared-node-ports
  kind: Service
  create: *sharedNodePort
  want: {spec: {ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}, {name: c, port: 80}]}}
- name: service-stops-stating-a-node-port-beside-shared-ones
  kind: Service
  create: *sharedNodePort
  want: {spec: {ports: [{name: a, port: 53, nodePort: 30001}, {name: b, port: 53, protocol: UDP, nodePort: 30001}, {name: c, port: 80}]}}
- name: service-stops-stating-a-node-port-that-the-server-shared
  kind: Service
  create: {spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30001}, {name: b, port: 53, protocol: UDP}]}}
  want: {spec: {ports: [{name: a, port: 53}, {name: b, port: 53, protocol: UDP}]}}
- name: service-zeroes-a-node-port-that-the-server-shared
  kind: Service
  create: {spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30001}, {name: b, port: 53, protocol: UDP}]}}
  want: {spec: {ports: [{name: a, port: 53, nodePort: 30001}, {name: b, port: 53, protocol: UDP, nodePort: 0}]}}
- name: service-asks-for-a-chosen-node-port-in-another-protocol
  kind: Service
  create: {spec: {type: NodePort, ports: [{name: a, port: 53, nodePort: 30001}, {name: b, port: 53, protocol: UDP}]}}
  want: {spec: {ports: [{name: a, port: 53, nodePort: 30002}, {name: b, port: 53, protocol: UDP}, {name: c, port: 80, nodePort: 30001}]}}
- name: service-replaces-its-second-address
  kind: Service
  create: {spec: {ipFamilyPolicy: RequireDualStack, clusterIP: 10.0.0.10, clusterIPs: [10.0.0.10, "fd00::a"], ports: [{port: 80}]}}
  want: {spec: {clusterIPs: [10.0.0.10, "fd00::b"]}}
- name: service-range-gains-a-first-family
  kind: ServiceCIDR
  create: {spec: {cidrs: ["fd01::/112"]}}
  want: {spec: {cidrs: [10.1.0.0/24, "fd01::/112"]}}
- name: null-leaves-the-defaults
  kind: HorizontalPodAutoscaler
  create: {spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, behavior: {scaleDown: {selectPolicy: Min}}}}
  want: {spec: {behavior: <null>}}
- name: null-leaves-a-default-that-is-invalid-alone
  kind: IngressClass
  create: {spec: {controller: example.com/a, parameters: {kind: A, name: a}}}
  want: {spec: {parameters: <null>}}

- name: service-account-secrets-keep-only-names
  kind: ServiceAccount
  create: {secrets: [{name: a, kind: Secret, namespace: work}]}
- name: immutable-secret-has-null-bytes
  kind: Secret
  create: {immutable: true, data: {a: null}}
  want: {metadata: {labels: {a: b}}}
- name: immutable-config-map-has-empty-data
  kind: ConfigMap
  create: {immutable: true, binaryData: {}}
  want: {metadata: {labels: {a: b}}}
- name: storage-class-has-empty-parameters
  kind: StorageClass
  create: {provisioner: example.com/a, parameters: {}}
  want: {allowVolumeExpansion: true}
- name: node-drops-its-range
  kind: Node
  create: {spec: {podCIDR: 10.3.0.0/24}}
  want: {spec: {podCIDR: null}}
- name: node-drops-its-ranges
  kind: Node
  create: {spec: {podCIDRs: [10.3.0.0/24]}}
  want: {spec: {podCIDRs: null}}
- name: template-drops-its-service-account
  kind: PodTemplate
  create: {template: {spec: {serviceAccountName: a, containers: [{name: web, image: web}]}}}
  want: {template: {spec: {serviceAccountName: null}}}
- name: template-drops-its-service-account-alias
  kind: PodTemplate
  create: {template: {spec: {serviceAccount: a, containers: [{name: web, image: web}]}}}
  want: {template: {spec: {serviceAccount: null}}}
- name: they-add-a-service-account
  kind: PodTemplate
  create: {template: {spec: {containers: [{name: web, image: web}]}}}
  theyUpdate: {template: {spec: {serviceAccountName: b}}}
- name: claim-leaves-its-class-null
  kind: PersistentVolumeClaim
  create: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: null}}
  want: {metadata: {labels: {a: b}}}
- name: driver-reorders-its-topology-keys
  kind: CSINode
  create: {spec: {drivers: [{name: a, nodeID: a, topologyKeys: [a, b]}]}}
  want: {spec: {drivers: [{name: a, nodeID: a, topologyKeys: [b, a]}]}}
- name: rule-that-they-claim-is-emptied
  kind: ClusterRole
  create: {aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: b}}]}}
  theyApply: {aggregationRule: {}}
  want: {aggregationRule: null}
- name: behavior-that-they-claim-is-emptied
  kind: HorizontalPodAutoscaler
  create: {spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, behavior: {}}}
  theyApply: {spec: {behavior: {}}}
  want: {spec: {behavior: null}}
- name: job-loses-a-copied-label
  kind: Job
  create: {spec: {template: {<<: *jobPod, metadata: {labels: {a: b}}}}}
  theyUpdate: {metadata: {labels: {a: null}}}
  want: {spec: {activeDeadlineSeconds: 60}}
- name: custom-null-reverts-to-its-default
  kind: Widget
  create: {spec: {note: null, paused: true}}
  want: {spec: {note: null}}
- name: signing-request-drops-a-field
  kind: CertificateSigningRequest
  create:
    metadata: {labels: {a: b}}
    spec:
      signerName: example.com/a
      usages: [client auth]
      expirationSeconds: 3600
      request: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIRk1HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQQpCR29oOFNCalh4aUxMZi9KVVRrY1ZWYVh3RlVBazlLY29mUGRSVDE3VklUZnpId21DSmlPeE44eEZYYkhqbDBkCmZINXFPR0VDaC91NFJkWGlpWkw2Y1h1Z0FEQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQjYyejFnTEtEN0NGTEUKcCtaRFdqckRFY1NnZFBEUGJ3N2hxNzBuUDVxRGxnSWdDdDB6THBBZjdnSW9tWkp6MGpRT0loa2lUM2VyS3BWdgpEMFRqbGx1NktCND0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==
  want: {spec: {expirationSeconds: null}}
- name: claim-gets-its-data-source-back
  kind: PersistentVolumeClaim
  create: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSourceRef: {apiGroup: example.com, kind: Backup, name: a}}}
  want: {spec: {dataSourceRef: null}}
- name: claim-reorders-access-modes
  kind: PersistentVolumeClaim
  create: {spec: {accessModes: [ReadWriteOnce, ReadOnlyMany], resources: {requests: {storage: 1Gi}}}}
  want: {metadata: {labels: {a: b}}, spec: {accessModes: [ReadOnlyMany, ReadWriteOnce]}}

- name: custom-map-is-emptied-by-apply
  kind: Widget
  only: apply
  create: {spec: {tags: {a: b}, paused: true}}
  theyApply: {spec: {tags: {}}}
  want: {spec: {tags: null}}
- name: custom-object-is-emptied-of-a-default
  kind: Widget
  only: apply
  create: {spec: {routes: {a: {attempts: 3}}}}
  theyApply: {spec: {routes: {a: {}}}}
  want: {spec: {routes: null, paused: true}}
- name: custom-empty-list-is-dropped
  kind: Widget
  create: {spec: {methods: [], paused: true}}
  want: {spec: {methods: null}}
- name: definition-drops-a-stored-version
  kind: CustomResourceDefinition
  create: &definition
    metadata: {name: things.example.com}
    spec:
      group: example.com
      names: {kind: Thing, plural: things}
      scope: Cluster
      versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
  want: {spec: {versions: [{name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]}}
- name: custom-default-set-keeps-only-their-item
  kind: Widget
  create: {spec: {methods: [a, b]}}
  theyApply: {spec: {methods: [b]}}
  want: {spec: {methods: null}}
- name: custom-map-entry-goes-with-their-part
  kind: Widget
  create: {spec: {routes: {a: {jitter: true}, b: {}}}}
  theyUpdate: {spec: {routes: {a: {reasons: [c]}}}}
  want: {spec: {routes: {a: null}}}
- name: object-in-which-they-claim-a-null-stays
  kind: CSINode
  create: {spec: {drivers: [{name: a, nodeID: a, allocatable: {}}]}}
  theyApply: {spec: {drivers: [{name: a, allocatable: {count: <null>}}]}}
  want: {spec: {drivers: [{name: a, nodeID: a}]}}
- name: definition-has-an-empty-webhook
  kind: CustomResourceDefinition
  create: *definition
  want: {spec: {conversion: {strategy: None, webhook: {}}}}
- name: null-meets-their-empty-object
  kind: RuntimeClass
  create: {handler: a}
  theyApply: {overhead: {}}
  want: {overhead: <null>}
- name: claim-respells-the-core-group
  kind: PersistentVolumeClaim
  create: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: a}}}
  want: {metadata: {labels: {a: b}}, spec: {dataSource: {apiGroup: ""}}}
- name: claim-drops-its-null-class
  kind: PersistentVolumeClaim
  create: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, storageClassName: null}}
  want: {spec: {storageClassName: null}}
- name: custom-set-falls-back-to-a-default-that-has-our-item
  kind: Widget
  create: {spec: {methods: [a]}}
  want: {spec: {methods: null}}
- name: volume-drops-its-attributes-class
  kind: PersistentVolume
  create: &classedVolume
    spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, csi: {driver: a.example.com, volumeHandle: a}, volumeAttributesClassName: a}
  want: {spec: {volumeAttributesClassName: null}}
- name: volume-changes-its-attributes-class
  kind: PersistentVolume
  create: *classedVolume
  want: {spec: {volumeAttributesClassName: b}}
- name: claim-drops-an-attributes-class-in-effect
  kind: PersistentVolumeClaim
  create: &classedClaim {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeAttributesClassName: a}}
  status: {phase: Bound, currentVolumeAttributesClassName: a}
  want: {spec: {volumeAttributesClassName: null}}
- name: claim-empties-an-attributes-class-in-effect
  kind: PersistentVolumeClaim
  create: *classedClaim
  status: {phase: Bound, currentVolumeAttributesClassName: a}
  want: {spec: {volumeAttributesClassName: ""}}
- name: claim-drops-an-attributes-class-not-yet-in-effect
  kind: PersistentVolumeClaim
  create: *classedClaim
  status: {phase: Bound}
  want: {spec: {volumeAttributesClassName: null}}
- name: custom-default-set-meets-their-null
  kind: Widget
  create: {spec: {mode: Safe}}
  theyApply: {spec: {methods: <null>}}
- name: custom-set-that-they-nulled-falls-back-to-its-default
  kind: Widget
  create: {spec: {methods: [a, b]}}
  theyApply: {spec: {methods: <null>}}
  want: {spec: {methods: null}}
- name: container-port-takes-its-name-back
  kind: PodTemplate
  create: {template: {spec: {containers: [{name: web, image: web, ports: [{containerPort: 80}, {name: a, containerPort: 443}]}]}}}
  theyUpdate: {template: {spec: {containers: [{name: web, image: web, ports: [{containerPort: 81}, {name: a, containerPort: 443, protocol: UDP}]}]}}}
- name: container-device-takes-its-name-back
  kind: PodTemplate
  create:
    template:
      spec:
        volumes: [{name: a, persistentVolumeClaim: {claimName: a}}]
        containers: [{name: web, image: web, volumeDevices: [{name: a, devicePath: /dev/a}]}]
  theyUpdate: {template: {spec: {containers: [{name: web, image: web, volumeDevices: [{name: a, devicePath: /dev/b}]}]}}}
- name: service-stays-headless-with-no-owner
  kind: Service
  create: {spec: {clusterIP: None, selector: {app: web}, ports: [{port: 80}]}}
  theyUpdate: {spec: {clusterIP: null, clusterIPs: null}}
  want: {spec: {clusterIP: null}}
- name: suspended-job-gains-an-empty-affinity
  kind: Job
  create: &suspendedJob {spec: {suspend: true, template: {spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}
  want: {spec: {template: {spec: {affinity: {}}}}}
- name: suspended-job-gains-an-empty-pod-affinity
  kind: Job
  create: *suspendedJob
  want: {spec: {template: {spec: {affinity: {podAffinity: {}}}}}}
- name: suspended-job-drops-an-empty-affinity
  kind: Job
  create: {spec: {suspend: true, template: {spec: {restartPolicy: Never, affinity: {}, containers: [{name: web, image: web}]}}}}
  want: {spec: {template: {spec: {affinity: null}}}}
- name: secret-drops-data-beside-string-data
  kind: Secret
  create: &mixedSecret {data: {a: YQ==}, stringData: {b: b, c: c}}
  want: {data: null, stringData: {c: null}}
- name: secret-drops-data-beside-their-entry
  kind: Secret
  create: *mixedSecret
  theyUpdate: {data: {d: YQ==}}
  want: {data: null, stringData: {c: null}}
- name: custom-object-goes-with-their-empty-set
  kind: Widget
  create: {spec: {mode: Safe, retry: {attempts: 10}}}
  theyUpdate: {spec: {retry: {reasons: []}}}
  want: {spec: {retry: null}}
- name: suspended-job-drops-its-last-template-label
  kind: Job
  create: {spec: {suspend: true, template: {metadata: {labels: {a: b}, annotations: {a: b}}, spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}
  want: {spec: {template: {metadata: {labels: null}}}}
- name: suspended-job-drops-its-template-metadata
  kind: Job
  create: {spec: {suspend: true, template: {metadata: {annotations: {a: b}}, spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}
  want: {spec: {template: {metadata: null}}}
- name: custom-map-goes-with-their-part-of-an-entry
  kind: Widget
  create: {spec: {mode: Safe, routes: {a: {attempts: 1}}}}
  theyUpdate: {spec: {routes: {a: {jitter: true}}}}
  want: {spec: {routes: null}}
- name: stateful-set-spells-out-its-strategy
  kind: StatefulSet
  create: {spec: {selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}
  want: {spec: {updateStrategy: {type: RollingUpdate}}}
- name: headless-service-drops-its-families
  kind: Service
  create: {spec: {clusterIP: None, ipFamilies: [IPv6, IPv4], ports: [{port: 80}]}}
  want: {spec: {ipFamilies: null}}
- name: headless-service-drops-its-family
  kind: Service
  create: {spec: {clusterIP: None, ipFamilies: [IPv6], selector: {app: web}, ports: [{port: 80}]}}
  want: {spec: {ipFamilies: null}}
- name: headless-service-drops-the-family-of-the-cluster
  kind: Service
  create: {spec: {clusterIP: None, ipFamilies: [IPv4], selector: {app: web}, ports: [{port: 80}]}}
  want: {spec: {ipFamilies: null}}
- name: headless-service-never-had-a-family
  kind: Service
  create: {spec: {clusterIP: None, selector: {app: web}, ports: [{port: 80}]}}
- name: headless-service-empties-its-families
  kind: Service
  only: update
  create: {spec: {clusterIP: None, ipFamilies: [IPv6, IPv4], ports: [{port: 80}]}}
  want: {spec: {ipFamilies: []}}
- name: quota-repeats-a-scope
  kind: ResourceQuota
  create: {spec: {scopes: [Terminating]}}
  want: {spec: {scopes: [Terminating, Terminating]}}
- name: claim-stops-naming-its-data-source
  kind: PersistentVolumeClaim
  create: {spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, dataSource: {kind: PersistentVolumeClaim, name: a}}}
  want: {spec: {dataSource: null}}
- name: stateful-set-drops-its-partition
  kind: StatefulSet
  create: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}
  want: {spec: {updateStrategy: {rollingUpdate: null}}}
- name: stateful-set-drops-its-strategy
  kind: StatefulSet
  create: {spec: {updateStrategy: {rollingUpdate: {partition: 0}}, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: web}]}}}}
  want: {spec: {updateStrategy: null}}
- name: priority-level-stops-queuing-beside-their-claim
  kind: PriorityLevelConfiguration
  create: {spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {handSize: 3}}}}}
  theyApply: {spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
  want: {spec: {limited: {limitResponse: {type: Reject, queuing: null}}}}
- name: job-takes-back-a-manual-selector
  kind: Job
  create: {spec: {manualSelector: false, template: {metadata: {labels: {a: b}}, spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}
  theyUpdate: {spec: {manualSelector: true}}
- name: custom-sealed-object-keeps-their-claim
  kind: Widget
  create: {spec: {mode: Safe, sealed: {attempts: 30}}}
  theyApply: {spec: {sealed: {}}}
  want: {spec: {sealed: null}}
- name: job-drops-its-empty-template-labels
  kind: Job
  create: &emptyLabels {spec: {template: {metadata: {labels: {}}, spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}
  want: {spec: {template: {metadata: null}}}
- name: job-drops-its-empty-template-labels-and-changes
  kind: Job
  create: *emptyLabels
  want: {spec: {activeDeadlineSeconds: 60, template: {metadata: null}}}
- name: object-stays-around-their-emptied-map
  kind: RuntimeClass
  create: {handler: a, overhead: {podFixed: {cpu: "2"}}}
  theyApply: {handler: a, overhead: {podFixed: {}}}
  want: {overhead: null}
- name: custom-spec-goes-with-an-item-of-its-default
  kind: Widget
  create: {spec: {methods: [b]}}
  want: {spec: {methods: null}}
- name: host-aliases-come-to-have-an-order
  kind: PodTemplate
  create: {template: {spec: {hostAliases: [{ip: 192.0.2.3}], containers: [{name: web, image: web}]}}}
  theyUpdate: {template: {spec: {hostAliases: [{ip: 192.0.2.1, hostnames: [a]}, {ip: 192.0.2.3}]}}}
  want: {template: {spec: {hostAliases: [{ip: 192.0.2.2, hostnames: [a]}, {ip: 192.0.2.3}]}}}
- name: variable-comes-to-refer-to-theirs
  kind: PodTemplate
  create: {template: {spec: {containers: [{name: web, image: web, env: [{name: A, value: a}]}]}}}
  theyUpdate: {template: {spec: {containers: [{name: web, image: web, env: [{name: A, value: a}, {name: B, value: b}]}]}}}
  want: {template: {spec: {containers: [{name: web, image: web, env: [{name: C, value: $(B)}, {name: A, value: a}]}]}}}
- name: lifecycle-goes-with-their-empty-handler
  kind: PodTemplate
  create: {template: {spec: {containers: [{name: web, image: web, lifecycle: {preStop: {exec: {command: [a]}}}}]}}}
  theyApply: {template: {spec: {containers: [{name: web, lifecycle: {preStop: {}}}]}}}
  want: {template: {spec: {containers: [{name: web, image: web}]}}}
- name: custom-map-entry-is-null-and-theirs-too
  kind: Widget
  only: update
  create: {spec: {tags: {a: b}, methods: [a]}}
  theyApply: {spec: {tags: {a: b}}}
  want: {spec: {tags: {a: <null>}}}
- name: port-spells-its-protocol-empty-beside-their-target
  kind: Service
  only: update
  create: {spec: {ports: [{port: 443}]}}
  theyUpdate: {spec: {ports: [{port: 443, targetPort: 80}]}}
  want: {spec: {ports: [{port: 443, protocol: ""}]}}
- name: headless-service-without-selector-gains-a-second-family
  kind: Service
  create: {spec: {clusterIP: None, selector: {app: web}}}
  want: {spec: {selector: null, ipFamilies: [IPv4, IPv6]}}

# Another manager switches to a field that cannot stand beside ours.
- name: they-switch-a-budget-to-max-unavailable
  kind: PodDisruptionBudget
  create: {spec: {minAvailable: 1}}
  theyUpdate: {spec: {minAvailable: null, maxUnavailable: 1}}
- name: they-switch-a-budget-of-zero
  kind: PodDisruptionBudget
  create: {spec: {maxUnavailable: 0}}
  theyUpdate: {spec: {minAvailable: 0, maxUnavailable: null}}
- name: they-switch-a-claim-template-to-a-claim
  kind: PodTemplate
  create: &claimingPod {template: {spec: {containers: &web [{name: web, image: web}], resourceClaims: [{name: a, resourceClaimTemplateName: b}]}}}
  theyUpdate: {template: {spec: {resourceClaims: [{name: a, resourceClaimName: c}]}}}
- name: they-name-a-claim-that-we-drop
  kind: PodTemplate
  create: *claimingPod
  theyApply: {template: {spec: {resourceClaims: [{name: a}]}}}
  want: {template: {spec: {resourceClaims: null}}}
- name: they-switch-a-sub-path-to-an-expression
  kind: PodTemplate
  create: {template: {spec: {volumes: [{name: a}], containers: [{name: web, image: web, volumeMounts: [{name: a, mountPath: /a, subPath: b}]}]}}}
  theyUpdate: {template: {spec: {containers: [{name: web, image: web, volumeMounts: [{name: a, mountPath: /a, subPathExpr: c}]}]}}}
- name: they-switch-a-flocker-name-to-a-uuid
  kind: PodTemplate
  create: {template: {spec: {containers: *web, volumes: [{name: a, flocker: {datasetName: b}}]}}}
  theyUpdate: {template: {spec: {volumes: [{name: a, flocker: {datasetUUID: c}}]}}}
- name: they-switch-fibre-channel-ids-to-targets
  kind: PodTemplate
  create: {template: {spec: {containers: *web, volumes: [{name: a, fc: {wwids: [b]}}]}}}
  theyUpdate: {template: {spec: {volumes: [{name: a, fc: {targetWWNs: [c], lun: 1}}]}}}
- name: they-share-processes-instead-of-the-hosts
  kind: PodTemplate
  create: {template: {spec: {containers: *web, hostPID: true}}}
  theyUpdate: {template: {spec: {hostPID: null, shareProcessNamespace: true}}}
- name: they-take-the-hosts-processes-instead-of-sharing
  kind: PodTemplate
  create: {template: {spec: {containers: *web, shareProcessNamespace: true}}}
  theyUpdate: {template: {spec: {hostPID: true, shareProcessNamespace: null}}}
- name: they-share-no-processes-beside-the-hosts
  kind: PodTemplate
  create: {template: {spec: {containers: *web, hostPID: true}}}
  theyUpdate: {template: {spec: {hostPID: null, shareProcessNamespace: false}}}
- name: they-switch-a-slice-to-a-node-selector
  kind: ResourceSlice
  create: {spec: {driver: example.com, pool: {name: a, generation: 1, resourceSliceCount: 1}, allNodes: true}}
  theyUpdate: {spec: {allNodes: null, nodeSelector: {nodeSelectorTerms: [{matchExpressions: [*a]}]}}}
- name: they-give-class-parameters-a-namespace
  kind: IngressClass
  create: {spec: {controller: example.com/a, parameters: {kind: A, name: a, scope: Cluster}}}
  theyUpdate: {spec: {parameters: {scope: Namespace, namespace: work}}}
- name: they-make-a-load-balancer-with-source-ranges
  kind: Service
  create: {spec: {type: ClusterIP, ports: [{port: 80}]}}
  theyUpdate: {spec: {type: LoadBalancer, loadBalancerSourceRanges: [192.0.2.0/24]}}
- name: they-limit-the-sources-of-our-load-balancer
  kind: Service
  create: {spec: {type: LoadBalancer, ports: [{port: 80}]}}
  theyUpdate: {spec: {loadBalancerSourceRanges: [192.0.2.0/24]}}
  want: {spec: {selector: {app: web}}}
- name: they-skip-verifying-an-api-service
  kind: APIService
  create:
    metadata: &api {name: v1.absent.example.com}
    spec: {group: absent.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: &absent {namespace: absent, name: absent}, caBundle: YQ==}
  theyUpdate: {spec: {caBundle: null, insecureSkipTLSVerify: true}}
- name: they-verify-an-api-service
  kind: APIService
  create:
    metadata: *api
    spec: {group: absent.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: *absent, insecureSkipTLSVerify: true}
  theyUpdate: {spec: {caBundle: YQ==, insecureSkipTLSVerify: null}}
- name: they-skip-verifying-an-api-service-that-turns-local
  kind: APIService
  create:
    metadata: *api
    spec: {group: absent.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: *absent}
  theyUpdate: {spec: {insecureSkipTLSVerify: true}}
  want: {spec: {service: null}}
- name: they-skip-verifying-beside-our-empty-bundle
  kind: APIService
  create:
    metadata: *api
    spec: {group: absent.example.com, version: v1, groupPriorityMinimum: 1, versionPriority: 1, service: *absent, caBundle: ""}
  theyUpdate: {spec: {insecureSkipTLSVerify: true}}
  want: {spec: {versionPriority: 2}}
- name: they-add-an-expression-beside-our-empty-sub-path
  kind: PodTemplate
  create: {template: {spec: {volumes: [{name: a}], containers: [{name: web, image: web, volumeMounts: [{name: a, mountPath: /a, subPath: ""}]}]}}}
  theyUpdate: {template: {spec: {containers: [{name: web, image: web, volumeMounts: [{name: a, mountPath: /a, subPathExpr: c}]}]}}}
  want: {template: {spec: {containers: [{name: web, image: web, volumeMounts: [{name: a, mountPath: /a, subPath: "", readOnly: true}]}]}}}
- name: they-keep-a-webhook-but-not-its-target
  kind: ValidatingWebhookConfiguration
  create: {webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: *absent}}]}
  theyApply: {webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {path: /a}}}]}
  want: {webhooks: null}
- name: custom-sealed-object-spells-out-an-empty-list
  kind: Widget
  create: {spec: {sealed: {attempts: 2}}}
  want: {spec: {sealed: {reasons: []}}}
- name: pod-repeats-a-label-key
  kind: Pod
  create:
    metadata: {labels: {a: b}}
    spec:
      containers: *web
      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {}, mismatchLabelKeys: [a, a]}]}}

# We drop something of which another manager has claimed too little for it to stand.
- name: they-keep-a-webhook-but-not-its-side-effects
  kind: ValidatingWebhookConfiguration
  create: &webhook {webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: *absent}}]}
  theyApply: {webhooks: [{name: a.example.com, admissionReviewVersions: [v1], clientConfig: {service: *absent}}]}
  want: {webhooks: null}
- name: they-keep-a-webhook-but-not-its-versions
  kind: ValidatingWebhookConfiguration
  create: *webhook
  theyApply: {webhooks: [{name: a.example.com, sideEffects: None, clientConfig: {service: *absent}}]}
  want: {webhooks: null}
- name: they-keep-a-webhook-but-not-its-namespace
  kind: ValidatingWebhookConfiguration
  create: *webhook
  theyApply: {webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: {name: absent}}}]}
  want: {webhooks: null}
- name: they-keep-a-match-condition-but-not-its-expression
  kind: ValidatingWebhookConfiguration
  create: {webhooks: [{name: a.example.com, admissionReviewVersions: [v1], sideEffects: None, clientConfig: {service: *absent}, matchConditions: [{name: a, expression: "false"}]}]}
  theyApply: {webhooks: [{name: a.example.com, matchConditions: [{name: a}]}]}
  want: *webhook
- name: they-keep-a-container-but-not-its-image
  kind: PodTemplate
  create: {template: {spec: {containers: [{name: web, image: web}, {name: proxy, image: proxy}]}}}
  theyApply: {template: {spec: {containers: [{name: proxy, env: [{name: A, value: b}]}]}}}
  want: {template: {spec: {containers: *web}}}
- name: they-keep-a-mount-but-not-its-volume
  kind: PodTemplate
  create: {template: {spec: {volumes: [{name: a}], containers: [{name: web, image: web, volumeMounts: [{name: a, mountPath: /a}]}]}}}
  theyApply: {template: {spec: {containers: [{name: web, volumeMounts: [{mountPath: /a, readOnly: true}]}]}}}
  want: {template: {spec: {containers: *web}}}
- name: they-keep-a-device-but-not-its-volume
  kind: PodTemplate
  create: {template: {spec: {volumes: [{name: a, persistentVolumeClaim: {claimName: a}}], containers: [{name: web, image: web, volumeDevices: [{name: a, devicePath: /a}]}]}}}
  theyApply: {template: {spec: {containers: [{name: web, volumeDevices: [{devicePath: /a}]}]}}}
  want: {template: {spec: {containers: *web}}}
- name: they-keep-a-spread-but-not-its-skew
  kind: PodTemplate
  create: {template: {spec: {containers: *web, topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}]}}}
  theyApply: {template: {spec: {topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule, minDomains: 2}]}}}
  want: {template: {spec: {topologySpreadConstraints: null}}}
- name: they-keep-class-parameters-but-not-their-kind
  kind: IngressClass
  create: {spec: {controller: example.com/a, parameters: {kind: A, name: a}}}
  theyApply: {spec: {parameters: {name: a}}}
  want: {spec: {parameters: null}}
- name: they-keep-a-distinguisher-but-not-its-type
  kind: FlowSchema
  create: {spec: {priorityLevelConfiguration: {name: b}, distinguisherMethod: {type: ByUser}}}
  theyApply: {spec: {distinguisherMethod: {}}}
  want: {spec: {distinguisherMethod: null}}
- name: they-keep-a-scope-but-not-its-namespace
  kind: IngressClass
  create: {spec: {controller: example.com/a, parameters: {kind: A, name: a, scope: Namespace, namespace: work}}}
  theyApply: {spec: {parameters: {scope: Namespace}}}
  want: {spec: {parameters: {scope: null, namespace: null}}}
- name: headless-service-names-only-its-second-family
  kind: Service
  create: {spec: {clusterIP: None, ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4, IPv6], selector: {app: web}}}
  want: {spec: {ipFamilies: [IPv6]}}
- name: custom-set-is-emptied-of-its-reordered-default
  kind: Widget
  create: {spec: {methods: [b, a]}}
  want: {spec: {methods: []}}
- name: pod-stops-stating-the-priority-of-its-class
  kind: Pod
  only: apply
  create: {spec: {priorityClassName: a, priority: 1, preemptionPolicy: PreemptLowerPriority, containers: [{name: web, image: web}]}}
  want: {spec: {priority: null, preemptionPolicy: null}}
- name: work-queue-stops-stating-its-parallelism
  kind: Job
  only: update
  create: {spec: {parallelism: 1, template: {spec: {restartPolicy: Never, containers: [{name: web, image: web}]}}}}
  want: {spec: {parallelism: null}}
