# What the Go types and the server's OpenAPI document do not say. A field is named as
# Type.field, or by its name alone for every type. Nothing here needs to be exact: what
# the server refuses is repaired. A better hint only makes a field turn up more often.

# Fields that the server writes, or that name the object.
never: [ObjectMeta.name, ObjectMeta.namespace, ObjectMeta.generateName, ObjectMeta.selfLink, ObjectMeta.uid,
  ObjectMeta.resourceVersion, ObjectMeta.generation, ObjectMeta.creationTimestamp, ObjectMeta.deletionTimestamp,
  ObjectMeta.deletionGracePeriodSeconds, ObjectMeta.managedFields, PersistentVolumeClaim.status,
  PodSpec.ephemeralContainers, # a subresource
  Endpoint.deprecatedTopology, NodeSpec.configSource] # retired, and dropped from every new object

# An init container's policy needs the gate ContainerRestartRules for any value but Always.
nonzero: [Container.restartPolicy]

# The fields that a server drops while a feature gate is off.
gated:
  AppArmorFields: [appArmorProfile]
  AtomicWriteVolumeUserFields: [defaultUser, ServiceAccountTokenProjection.user, ClusterTrustBundleProjection.user,
    PodCertificateProjection.user, KeyToPath.user, DownwardAPIVolumeFile.user]
  ClusterTrustBundleProjection: [VolumeProjection.clusterTrustBundle]
  ContainerRestartRules: [Container.restartPolicyRules, containers.restartPolicy]
  ContainerStopSignals: [Lifecycle.stopSignal]
  CoordinatedLeaderElection: [LeaseSpec.preferredHolder, LeaseSpec.strategy]
  CrossNamespaceVolumeDataSource: [TypedObjectReference.namespace]
  CustomResourceFieldSelectors: [selectableFields]
  DRAConsumableCapacity: [Device.allowMultipleAllocations, DeviceCapacity.requestPolicy, ExactDeviceRequest.capacity,
    DeviceSubRequest.capacity, DeviceConstraint.distinctAttribute]
  DRADerivedAttributes: [derivedAttributes]
  DRADeviceBindingConditions: [Device.bindsToNode, Device.bindingConditions, Device.bindingFailureConditions]
  DRADeviceCompatibilityGroups: [compatibilityGroups]
  DRADeviceTaints: [Device.taints, ExactDeviceRequest.tolerations, DeviceSubRequest.tolerations]
  DRAExtendedResource: [DeviceClassSpec.extendedResourceName]
  DRAListTypeAttributes: [DeviceAttribute.ints, DeviceAttribute.bools, DeviceAttribute.strings, DeviceAttribute.versions]
  DRANodeAllocatableResources: [Device.nodeAllocatableResources]
  DRAOptionalNodeOperations: [skipNodeOperations]
  DRAPartitionableDevices: [ResourceSliceSpec.sharedCounters, ResourceSliceSpec.perDeviceNodeSelection, Device.allNodes, Device.nodeName,
    Device.nodeSelector, Device.consumesCounters]
  DRAPartitionableDevicesType: [partitionTypeAttribute]
  DynamicResourceAllocation: [PodSpec.resourceClaims, ResourceRequirements.claims]
  EmptyDirVolumeMode: [EmptyDirVolumeSource.mode]
  EnvFiles: [EnvVarSource.fileKeyRef]
  EvictionRequestAPI: [PodSpec.evictionResponders]
  GRPCContainerProbeTLS: [GRPCAction.mode]
  GenericWorkload: [PodSpec.schedulingGroup]
  H2CContainerProbe: [HTTPGetAction.protocol]
  HPAConfigurableTolerance: [HPAScalingRules.tolerance]
  HostnameOverride: [PodSpec.hostnameOverride]
  ImageVolume: [Volume.image]
  InPlacePodVerticalScaling: [Container.resizePolicy]
  InPlacePodVerticalScalingSchedulerPreemption: [NodeSpec.podPreemptionPolicy]
  JobManagedBy: [JobSpec.managedBy]
  MatchLabelKeysInPodAffinity: [PodAffinityTerm.matchLabelKeys, PodAffinityTerm.mismatchLabelKeys]
  MaxUnavailableStatefulSet: [RollingUpdateStatefulSetStrategy.maxUnavailable]
  MutableCSINodeAllocatableCount: [CSIDriverSpec.nodeAllocatableUpdatePeriodSeconds]
  PodCertificateRequest: [VolumeProjection.podCertificate]
  PodLifecycleSleepAction: [LifecycleHandler.sleep]
  ProcMountType: [procMount]
  RecursiveReadOnlyMounts: [recursiveReadOnly]
  SupplementalGroupsPolicy: [supplementalGroupsPolicy]
  UserNamespacesSupport: [hostUsers]
  VolumeAttributesClass: [volumeAttributesClassName]
  VolumeBindMountOptions: [VolumeMount.bindMountOptions]
  WorkloadWithJob: [JobSpec.scheduling]

# Fields that few valid objects have.
rare: [PodSpec.priority, PodSpec.overhead, PodSpec.preemptionPolicy, PodSpec.shareProcessNamespace, JobSpec.selector,
  JobSpec.manualSelector, PersistentVolumeSpec.volumeAttributesClassName]

# Fields without which the server refuses an object, although OpenAPI calls them optional.
always: [spec, usages, Container.image, PodTemplate.template, ReplicationControllerSpec.template, ReplicaSetSpec.template,
  PersistentVolumeClaimSpec.accessModes, PersistentVolumeClaimSpec.resources, VolumeResourceRequirements.requests,
  PersistentVolumeSpec.accessModes, PersistentVolumeSpec.capacity, ControllerRevision.data, ServicePort.name,
  ObjectReference.name, ConfigMapVolumeSource.name, SecretVolumeSource.secretName, ConfigMapKeySelector.name, SecretKeySelector.name,
  ConfigMapEnvSource.name, SecretEnvSource.name, ConfigMapProjection.name, SecretProjection.name, LocalObjectReference.name,
  SecretReference.name, SecretReference.namespace, ExecAction.command, EphemeralVolumeSource.volumeClaimTemplate,
  PodDNSConfigOption.name, ImageVolumeSource.reference, apiGroups, apiVersions, operations, PolicyRule.resources,
  RuleWithOperations.resources, NamedRuleWithOperations.resources, ValidatingAdmissionPolicySpec.matchConstraints,
  ValidatingAdmissionPolicySpec.validations, MutatingAdmissionPolicySpec.matchConstraints, mutations, MutatingAdmissionPolicySpec.reinvocationPolicy,
  MatchResources.resourceRules, policyName, validationActions,
  parameterNotFoundAction, ParamKind.apiVersion, ParamKind.kind, CustomResourceDefinitionVersion.schema,
  CustomResourceValidation.openAPIV3Schema, ServiceReference.name, ServiceReference.namespace, IngressClassSpec.controller,
  IngressServiceBackend.port, ServiceCIDRSpec.cidrs, FlowSchemaSpec.priorityLevelConfiguration, DeviceSelector.cel,
  opaque, LimitedPriorityLevelConfiguration.limitResponse, TopologySelectorTerm.matchLabelExpressions,
  VolumeNodeAffinity.required, VolumeAttributesClass.parameters, NodeSelectorTerm.matchExpressions]

# Fields that others depend on, or that hold much.
often: [ServiceSpec.ports, ServiceSpec.type, ServiceSpec.selector, ServiceSpec.externalTrafficPolicy, PodSpec.volumes, Container.env, Container.resources,
  Secret.data, Secret.stringData, ConfigMap.data, PersistentVolumeSpec.nodeAffinity, PersistentVolumeSpec.claimRef,
  StatefulSetSpec.volumeClaimTemplates, updateStrategy, DeploymentSpec.strategy, values, labelSelector, JobSpec.completions, JobSpec.suspend,
  ResourceRequirements.limits, webhooks, IngressSpec.rules, IngressRule.http, HTTPIngressPath.path, DeviceClaim.requests,
  ResourceClaimSpec.devices, ResourceSliceSpec.devices, Device.taints, ResourcePolicyRule.namespaces, PolicyRulesWithSubjects.resourceRules,
  EndpointSubset.addresses, EndpointSubset.ports, EndpointPort.name, Subject.namespace, PodSpec.affinity]

# Types of which one member is set. An empty list stands for all members that are structs and not named under "often".
unions:
  Volume: []
  PersistentVolumeSpec: []
  VolumeProjection: []
  Probe: []
  LifecycleHandler: []
  EnvVarSource: []
  EnvFromSource: []
  IngressBackend: []
  EnvVar: [value, valueFrom]
  DownwardAPIVolumeFile: [fieldRef, resourceFieldRef]
  PodResourceClaim: [resourceClaimName, resourceClaimTemplateName]
  PodFailurePolicyRule: [onExitCodes, onPodConditions]
  ServiceBackendPort: [name, number]
  WebhookClientConfig: [url, service]
  ParamRef: [name, selector]
  PodDisruptionBudgetSpec: [minAvailable, maxUnavailable]
  MetricTarget: [value, averageValue, averageUtilization]
  VolumeAttachmentSource: [persistentVolumeName, inlineVolumeSpec]
  DeviceRequest: [exactly, firstAvailable]
  DeviceConstraint: [matchAttribute, distinctAttribute]
  DeviceAttribute: [int, bool, string, version]
  ResourceSliceSpec: [nodeName, nodeSelector, allNodes, perDeviceNodeSelection]
  FlockerVolumeSource: [datasetName, datasetUUID]

# Values by Go type or kind. Few and small, so that references meet and defaults are hit.
leaves:
  bool: [false, true]
  string: [a, b, c]
  int32: [0, 1, 1, 2, 3, 10, 30, 600]
  int64: [0, 1, 2, 30, 300, 3600]
  float64: [0.5, 1, 2.25]
  "[]uint8": [YQ==, Yg==, AP8=]
  intstr.IntOrString: [1, 0, 2, 25%, 50%]
  resource.Quantity: ["1", 1000m, 1, "0.5", 500m, "2", 1Gi, 1024Mi, 1e3, 1k, 100u, "0"]
  v1.Duration: [90s, 1m30s, 1h, 0s]
  v1.Time: ["2030-01-02T03:04:05Z", "2030-01-02T04:04:05+01:00", "2031-01-01T00:00:00Z"]
  v1.MicroTime: ["2030-01-02T03:04:05.000006Z", "2030-01-02T04:04:05.000006+01:00", "2031-01-01T00:00:00.000000Z"]
  runtime.RawExtension: [{a: 1}, {a: 2, b: [x, z]}, {a: 2, b: [z, x]}, {c: {d: false, e: ""}}, {c: {d: true}}]
  v1.JSONSchemaProps:
    - {type: object, x-kubernetes-preserve-unknown-fields: true}
    - {type: object, properties: {spec: {type: object, required: [a, b], properties: {a: {type: string, enum: [x, z]}, b: {type: integer, default: 0, minimum: 0}}}}}
    - {type: object, properties: {spec: {type: object, nullable: false, properties: {a: {type: array, default: [], items: {type: string}}, b: {type: object, additionalProperties: {type: boolean}}}}}}

# The keys of maps, by field or by Go type.
keys:
  ResourceList: [cpu, memory]
  VolumeResourceRequirements.requests: [storage]
  VolumeResourceRequirements.limits: [storage]
  PersistentVolumeSpec.capacity: [storage]
  ConfigMap.data: [a, b, c.conf]
  ConfigMap.binaryData: [d, e]
  Secret.data: [a, b, c.pem]
  Secret.stringData: [a, d, c.pem]
  counters: [a, b]

values:
  # Metadata and selectors
  ObjectMeta.finalizers: [example.com/a, example.com/b]
  OwnerReference.apiVersion: [example.com/v1]
  OwnerReference.controller: [false]
  LabelSelector.matchExpressions:
    - [{key: d, operator: DoesNotExist}]
    - [{key: app, operator: In, values: [web, api]}, {key: d, operator: NotIn, values: [b, a]}]
    - [{key: app, operator: Exists}, {key: e, operator: NotIn, values: [c]}]
  LabelSelector.matchLabels: [{app: web}]
  LabelSelectorRequirement.operator: [In, NotIn, Exists]
  NodeSelectorRequirement.operator: [In, In, NotIn, Exists]
  NodeSelectorTerm.matchFields: [[{key: metadata.name, operator: In, values: [a]}]]

  # Pods
  image: [web, "web:1", "web:latest", "example.com:5000/web", "web@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef", Web]
  ImageVolumeSource.reference: [web, "web:1"]
  port: [80, 443, 8080]
  containerPort: [80, 443, 8080]
  hostPort: [80, 443, 8080]
  targetPort: [80, 8080, http]
  ip: [192.0.2.1, 192.0.2.2, 192.0.2.3]
  hostIP: [192.0.2.1]
  nameservers: [192.0.2.1, 192.0.2.2]
  mountPath: [/a, /b, /c]
  devicePath: [/dev/a, /dev/b]
  EnvVar.value: [a, b, $(a)]
  fieldPath: [metadata.name, metadata.namespace]
  ObjectFieldSelector.apiVersion: [v1]
  ResourceFieldSelector.resource: [limits.cpu, requests.cpu]
  divisor: ["1", 1m, 1000m, "0"]
  HTTPGetAction.path: [/, /a]
  successThreshold: [1]
  Container.restartPolicy: [Always]
  Container.restartPolicyRules: [[{action: Restart, exitCodes: {operator: In, values: [2, 1]}}]]
  ContainerResizePolicy.resourceName: [cpu, memory]
  ContainerResizePolicy.restartPolicy: [NotRequired, RestartContainer]
  recursiveReadOnly: [Disabled, IfPossible]
  PodOS.name: [linux, linux, windows]
  Sysctl.name: [net.core.somaxconn, kernel.msgmax]
  Toleration.key: [a, b, node.kubernetes.io/not-ready]
  Toleration.effect: [NoExecute, NoExecute, NoSchedule]
  weight: [1, 50, 100]
  maxSkew: [1, 2]
  defaultMode: [420, 256, 0]
  expirationSeconds: [3600, 7200]
  runtimeClassName: [a, b]
  priorityClassName: [a, b]
  serviceAccountName: [a, b]
  PodSpec.serviceAccount: [a, b]
  medium: [Memory]
  PodSpec.priority: [0, 1]
  PodSpec.preemptionPolicy: [PreemptLowerPriority]
  PodSpec.overhead: [{cpu: 100m}]
  PodSpec.resources: [{limits: {cpu: 1e4, memory: 64Gi}}, {requests: {cpu: 1e4}}, {requests: {cpu: 1e4, memory: 32Gi}},
    {requests: {memory: 32Gi}, limits: {memory: 64Gi}}]
  signerName: [example.com/a, example.com/b]
  keyType: [ED25519]
  maxExpirationSeconds: [3600, 86400]

  # Volumes
  HostPathVolumeSource.path: [/a, /b]
  NFSVolumeSource.path: [/a, /b]
  LocalVolumeSource.path: [/a, /b]
  iqn: [iqn.2030-01.com.example:a]
  initiatorName: [iqn.2030-01.com.example:b]
  diskURI: ["https://disk.invalid/a"]
  AzureDiskVolumeSource.kind: [Shared, Dedicated]
  QuobyteVolumeSource.registry: ["quobyte.invalid:7861"]
  lun: [0, 1]
  accessModes: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany]
  VolumeResourceRequirements.requests: [1Gi, 1024Mi, 2Gi, 3G]
  PersistentVolumeSpec.capacity: [1Gi, 1024Mi, 2Gi]
  PersistentVolumeClaimSpec.dataSource: [{kind: PersistentVolumeClaim, name: a}, {apiGroup: snapshot.storage.k8s.io, kind: VolumeSnapshot, name: a}]
  PersistentVolumeClaimSpec.dataSourceRef: [{kind: PersistentVolumeClaim, name: a}, {apiGroup: example.com, kind: Backup, name: a}]
  volumeLifecycleModes: [Persistent, Ephemeral]
  fsGroupPolicy: [ReadWriteOnceWithFSType, File, None]
  StorageClass.reclaimPolicy: [Delete, Retain]

  # Workloads
  schedule: ["@hourly", "*/5 * * * *"]
  timeZone: [Etc/UTC]
  managedBy: [example.com/a, kubernetes.io/job-controller]
  JobSpec.completionMode: [Indexed, Indexed, NonIndexed]
  succeededIndexes: ["0"]
  PodFailurePolicyOnExitCodesRequirement.values: [[1], [1, 2]]
  PodFailurePolicyOnPodConditionsPattern.status: ["True", "False"]
  progressDeadlineSeconds: [600, 900]
  ReplicationControllerSpec.selector: [{app: web}]
  maxReplicas: [30, 600]
  CrossVersionObjectReference.apiVersion: [apps/v1]
  selectPolicy: [Max, Min, Disabled]
  HPAScalingPolicy.type: [Pods, Percent]
  MetricTarget.type: [Utilization, Value, AverageValue]
  HorizontalPodAutoscalerSpec.metrics:
    - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
    - {type: ContainerResource, containerResource: {name: cpu, container: a, target: {type: AverageValue, averageValue: 1000m}}}
    - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1e3}}}
    - {type: External, external: {metric: {name: a, selector: {}}, target: {type: Value, value: "0.5"}}}
    - {type: Object, object: {metric: {name: a}, describedObject: {kind: Service, name: a}, target: {type: Value, value: 1}}}

  # Networking
  clusterIP: [None, None, 10.0.0.10, 10.0.0.11]
  clusterIPs: [[None], [10.0.0.10], [10.0.0.10, "fd00::a"]]
  ipFamilies: [[IPv4], [IPv6], [IPv4, IPv6], [IPv6, IPv4]]
  nodePort: [30001, 30002, 30003]
  healthCheckNodePort: [30004, 30005]
  externalIPs: [192.0.2.1, 192.0.2.2]
  loadBalancerIP: [192.0.2.1]
  loadBalancerSourceRanges: [192.0.2.0/24, 198.51.100.0/24]
  trafficDistribution: [PreferClose]
  ClientIPConfig.timeoutSeconds: [10800, 60]
  Endpoint.addresses: [192.0.2.1, 192.0.2.2]
  addressType: [IPv4, IPv4, FQDN]
  cidr: [192.0.2.0/24]
  except: [192.0.2.0/28, 192.0.2.16/28]
  endPort: [9000, 9001]
  NetworkPolicyPeer.ipBlock: [{cidr: 192.0.2.0/24}, {cidr: 192.0.2.0/24, except: [192.0.2.16/28, 192.0.2.0/28]}]
  cidrs: [[10.1.0.0/24], [10.2.0.0/24], [10.1.0.0/24, "fd01::/112"]]
  podCIDR: [10.3.0.0/24]
  podCIDRs: [[10.3.0.0/24], [10.3.0.0/24, "fd03::/64"]]
  HTTPIngressPath.path: [/, /a]
  IngressClassSpec.controller: [example.com/a, example.com/b]
  IngressClassParametersReference.scope: [Cluster, Namespace]

  # Policy and access
  Secret.type: [Opaque, example.com/a]
  NamespaceSpec.finalizers: [kubernetes, example.com/a]
  LimitRangeItem.type: [Container, Container, Pod]
  maxLimitRequestRatio: ["1", "2"]
  ScopedResourceSelectorRequirement.scopeName: [PriorityClass, Terminating]
  RoleRef.kind: [ClusterRole, Role]
  RoleRef.apiGroup: [rbac.authorization.k8s.io]
  Subject.kind: [User, Group, ServiceAccount]
  Subject.apiGroup: [rbac.authorization.k8s.io]
  usages: [client auth, server auth, digital signature]
  verbs: [get, list, watch]
  nonResourceURLs: [/a, /b]
  CertificateSigningRequestSpec.request: [LS0tLS1CRUdJTiBDRVJUSUZJQ0FURSBSRVFVRVNULS0tLS0KTUlIRk1HNENBUUF3RERFS01BZ0dBMVVFQXd3QllUQlpNQk1HQnlxR1NNNDlBZ0VHQ0NxR1NNNDlBd0VIQTBJQQpCR29oOFNCalh4aUxMZi9KVVRrY1ZWYVh3RlVBazlLY29mUGRSVDE3VklUZnpId21DSmlPeE44eEZYYkhqbDBkCmZINXFPR0VDaC91NFJkWGlpWkw2Y1h1Z0FEQUtCZ2dxaGtqT1BRUURBZ05IQURCRUFpQjYyejFnTEtEN0NGTEUKcCtaRFdqckRFY1NnZFBEUGJ3N2hxNzBuUDVxRGxnSWdDdDB6THBBZjdnSW9tWkp6MGpRT0loa2lUM2VyS3BWdgpEMFRqbGx1NktCND0KLS0tLS1FTkQgQ0VSVElGSUNBVEUgUkVRVUVTVC0tLS0tCg==]
  PriorityLevelConfigurationSpec.type: [Limited, Limited, Exempt]
  LimitResponse.type: [Queue, Reject]
  queues: [64, 128]
  FlowDistinguisherMethod.type: [ByUser, ByNamespace]
  PolicyRulesWithSubjects.subjects:
    - {kind: User, user: {name: a}}
    - {kind: Group, group: {name: a}}
    - {kind: ServiceAccount, serviceAccount: {namespace: a, name: a}}

  # Devices
  driver: [a.example.com, b.example.com]
  CELDeviceSelector.expression: ["true", "false"]
  matchAttribute: [example.com/a]
  distinctAttribute: [example.com/a]
  allocationMode: [ExactCount, All]
  DeviceAttribute.version: [1.0.0]
  allNodes: [true]
  perDeviceNodeSelection: [true]
  DeviceTaint.effect: [NoSchedule, NoExecute]
  DeviceToleration.effect: [NoSchedule, NoExecute]
  DeviceToleration.operator: [Equal, Exists]

  # Extensions. These match no request and lead nowhere; package apiserver sends nothing else.
  RuleWithOperations.apiGroups: [unserved.invalid]
  NamedRuleWithOperations.apiGroups: [unserved.invalid]
  url: ["https://webhook.invalid/"]
  ServiceReference.namespace: [absent]
  ParamKind.apiVersion: [unserved.invalid/v1]
  ServiceReference.path: [/a, /b]
  MutatingWebhook.name: [a.example.com, b.example.com, c.example.com]
  ValidatingWebhook.name: [a.example.com, b.example.com, c.example.com]
  sideEffects: [None, NoneOnDryRun]
  admissionReviewVersions: [v1, v1beta1]
  conversionReviewVersions: [v1, v1beta1]
  operations: [CREATE, UPDATE, DELETE]
  expression: ["true", "false"]
  messageExpression: ["'a'"]
  valueExpression: ["'a'", "'b'"]
  Validation.reason: [Forbidden, Invalid]
  parameterNotFoundAction: [Allow, Deny]
  MutatingAdmissionPolicySpec.mutations:
    - [{patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]
    - [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'remove', path: '/a'}]"}}, {patchType: ApplyConfiguration, applyConfiguration: {expression: "Object{}"}}]
  CustomResourceDefinitionNames.plural: [things]
  CustomResourceDefinitionNames.singular: [thing, item]
  CustomResourceDefinitionNames.kind: [Thing, Item]
  listKind: [ThingList, Things]
  CustomResourceDefinitionSpec.scope: [Namespaced, Cluster]
  CustomResourceDefinitionSpec.versions:
    - [{name: a, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
    - [{name: a, served: true, storage: true, subresources: {status: {}, scale: {specReplicasPath: .spec.a, statusReplicasPath: .status.a}},
        schema: {openAPIV3Schema: {type: object}}, additionalPrinterColumns: [{name: a, type: string, jsonPath: .spec.a}]},
       {name: b, served: false, storage: false, deprecated: true, schema: {openAPIV3Schema: {type: object}}}]
  CustomResourceConversion.strategy: [None, Webhook]
  CustomResourceColumnDefinition.type: [string, integer]
  CustomResourceColumnDefinition.format: [byte, date]
  jsonPath: [.spec.a, .spec.b]
  specReplicasPath: [.spec.a, .spec.b]
  statusReplicasPath: [.status.a]
  labelSelectorPath: [.status.b]
  groupPriorityMinimum: [100, 200]
  versionPriority: [10, 20]
