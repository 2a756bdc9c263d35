# Each case is an object and its verdict, as "State Reason: Message". The object has generation 2, and is named shop/web.
apps/v1 Deployment:
  - {want: Ready, spec: {replicas: 3}, status: &three {observedGeneration: 2, replicas: 3, updatedReplicas: 3, availableReplicas: 3}}
  - {want: Ready, spec: {replicas: 0}, status: {observedGeneration: 2}}
  - {want: &unobserved "Progressing GenerationNotObserved: its controller has not seen the latest spec", spec: {replicas: 0}}
  - {want: *unobserved, spec: {replicas: 3}, status: {<<: *three, observedGeneration: 1}}
  - {want: *unobserved, spec: {replicas: 3}, status: {<<: *three, observedGeneration: 7}}
  - {want: "Progressing Updating: 0 of 1 pods are updated", status: {observedGeneration: 2}}
  - {want: "Progressing Updating: 1 of 3 pods are updated", spec: {replicas: 3}, status: {<<: *three, updatedReplicas: 1}}
  - {want: "Progressing ScalingDown: 4 pods exist, and only 3 should", spec: {replicas: 3}, status: {<<: *three, replicas: 4}}
  - {want: "Progressing Unavailable: 2 of 3 pods are available", spec: {replicas: 3}, status: {<<: *three, availableReplicas: 2}}
  - {want: "Suspended Paused: its rollout is paused", spec: {replicas: 3, paused: true}, status: *three}
  - want: "Progressing ReplicaFailure: 0 of 1 pods are updated (exceeded quota)"
    status: {observedGeneration: 2, conditions: [&quota {type: ReplicaFailure, status: "True", reason: FailedCreate, message: exceeded quota}]}
  - want: "Failed ProgressDeadlineExceeded: timed out (exceeded quota)"
    spec: {paused: true}
    status: {observedGeneration: 2, conditions: [*quota, &late {type: Progressing, status: "False", reason: ProgressDeadlineExceeded, message: timed out}]}
  - {want: *unobserved, status: {observedGeneration: 1, conditions: [*late]}}
  - {want: &deleting "Terminating Deleting: it is being deleted", metadata: &deleted {deletionTimestamp: "2026-01-01T00:00:00Z"}, status: {conditions: [*late]}}
  - {want: Ready, probes: [{group: apps, kind: Deployment}]}
  - {error: "status: want an object, got a string", status: ready}
  - {error: "status.availableReplicas: want a number, got a string", spec: {replicas: 3}, status: {<<: *three, availableReplicas: "3"}}
  - {error: "status.replicas: want an integer, got another number", spec: {replicas: 3}, status: {<<: *three, replicas: 2.5}}
  - {error: "spec.replicas: want a count, got a negative number", spec: {replicas: -1}, status: {observedGeneration: 2}}
  - {error: "spec.paused: want a boolean, got a string", spec: {replicas: 3, paused: "true"}, status: *three}
  - {error: "status.conditions: want a list, got an object", spec: {replicas: 3}, status: {<<: *three, conditions: {}}}
apps/v1 ReplicaSet:
  - {want: Ready, status: {observedGeneration: 2, replicas: 1, availableReplicas: 1}}
  - {want: *unobserved, spec: {replicas: 0}}
  - {want: "Progressing ReplicaFailure: 0 of 1 pods are available (exceeded quota)", status: {observedGeneration: 2, conditions: [*quota]}}
apps/v1 StatefulSet:
  - {want: Ready, spec: {replicas: 3}, status: *three}
  - {want: *unobserved, spec: {replicas: 0}}
  - {want: Ready, spec: &partitioned {replicas: 3, updateStrategy: {rollingUpdate: {partition: 2}}}, status: {<<: *three, updatedReplicas: 1}}
  - {want: "Progressing Updating: 0 of 1 pods are updated", spec: *partitioned, status: {<<: *three, updatedReplicas: 0}}
  - {want: Ready, spec: {replicas: 3, updateStrategy: {rollingUpdate: {partition: 9}}}, status: {<<: *three, updatedReplicas: 0}}
  - {want: Ready, spec: &onDelete {replicas: 3, updateStrategy: {type: OnDelete}}, status: {<<: *three, updatedReplicas: 0}}
  - {want: "Progressing Unavailable: 2 of 3 pods are available", spec: *onDelete, status: {<<: *three, readyReplicas: 3, availableReplicas: 2}}
  - {error: "status.conditions: want a list, got a string", spec: {replicas: 3}, status: {<<: *three, conditions: fine}}
  - {error: "status.readyReplicas: want a number, got a string", spec: {replicas: 3}, status: {<<: *three, readyReplicas: "3"}}
apps/v1 DaemonSet:
  - {error: "status.numberReady: want a number, got a list", status: {observedGeneration: 2, numberReady: []}}
  - {want: Ready, status: &two {observedGeneration: 2, desiredNumberScheduled: 2, updatedNumberScheduled: 2, numberAvailable: 2}}
  - {want: Ready, status: {observedGeneration: 2, desiredNumberScheduled: 0}}
  - {want: *unobserved, status: {desiredNumberScheduled: 0}}
  - {want: "Progressing Updating: 1 of 2 pods are updated", status: {<<: *two, updatedNumberScheduled: 1}}
  - {want: Ready, spec: *onDelete, status: {<<: *two, updatedNumberScheduled: 0}}
  - {want: "Progressing Unavailable: 1 of 2 pods are available", spec: *onDelete, status: {<<: *two, numberAvailable: 1}}
batch/v1 Job:
  - {want: Ready, spec: {suspend: true}, status: {conditions: [{type: Complete, status: "True"}]}}
  - {want: &incomplete "Progressing Incomplete: it has not completed", status: {active: 1, failed: 4}}
  - {want: "Suspended Suspended: it is suspended", spec: {suspend: true}}
  - {want: *incomplete, spec: {suspend: false}, status: {conditions: [{type: Suspended, status: "True"}]}}
  - {want: "Failed BackoffLimitExceeded: too often", status: {conditions: [{type: Failed, status: "True", reason: BackoffLimitExceeded, message: too often}]}}
v1 Pod:
  - {want: Ready, status: {phase: Running, conditions: [&ready {type: Ready, status: "True"}]}}
  - {want: Ready, status: {phase: Succeeded, conditions: [&unready {type: Ready, status: "False"}]}}
  - {want: &notReady "Progressing NotReady: it is not ready"}
  - {want: "Failed Evicted: low on memory", status: {phase: Failed, reason: Evicted, message: low on memory}}
  - {want: "Failed PodFailed: it has failed", status: {phase: Failed, conditions: [*ready]}}
  - {want: "Unknown PodUnknown: its node does not report on it", status: {phase: Unknown, conditions: [*ready]}}
  - want: "Progressing Unschedulable: it is not scheduled to a node"
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/7 nodes are available}]}
  - want: 'Failed CreateContainerConfigError: container "a" cannot be configured, as when a ConfigMap or Secret is missing'
    status: {containerStatuses: [{name: a, state: {waiting: {reason: CreateContainerConfigError}}}]}
  - want: 'Progressing ContainerCreating: container "a" waits: ContainerCreating'
    status: {containerStatuses: [&creating {name: a, state: {waiting: {reason: ContainerCreating}}}]}
  - want: &crashing 'Failed CrashLoopBackOff: container "b" keeps crashing'
    status: {containerStatuses: [*creating, {name: b, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff, message: back-off 40s}}}]}
  - {want: &pull 'Failed ImagePullBackOff: container "a" cannot pull its image', status: {initContainerStatuses: [{name: a, state: {waiting: {reason: ErrImagePull}}}]}}
  - {want: *pull, status: {containerStatuses: [{name: a, state: {waiting: {reason: ImagePullBackOff}}}]}}
  - {error: "status.containerStatuses[0].state: want an object, got a string", status: {conditions: [*ready], containerStatuses: [{state: running}]}}
  - {want: *crashing, status: {containerStatuses: [{name: b, state: {waiting: {reason: RunContainerError}}}]}}
  - {want: *crashing, status: {containerStatuses: [{name: b, state: {terminated: {reason: StartError, exitCode: 128}}}]}}
  - want: *crashing
    status:
      conditions: [{<<: *unready, lastTransitionTime: "2026-01-01T00:00:00Z"}]
      containerStatuses:
        - &retrying
          name: b
          restartCount: 2
          state: {running: {startedAt: "2026-01-01T01:00:30Z"}}
          lastState: {terminated: &crash {exitCode: 1, startedAt: "2026-01-01T01:00:00Z", finishedAt: "2026-01-01T01:00:10Z"}}
  - {want: *crashing, status: {containerStatuses: [{name: b, restartCount: 1, state: {terminated: *crash}}]}}
  - {want: *crashing, status: {containerStatuses: [{name: b, restartCount: 3, state: {terminated: {<<: *crash, startedAt: "1970-01-01T00:00:00Z"}}}]}}
  - {want: *crashing, status: {containerStatuses: [&exited {name: b, restartCount: 3, state: {terminated: {exitCode: 0}}}]}}
  - {want: *crashing, spec: {initContainers: [{name: b, restartPolicy: Always}]}, status: {initContainerStatuses: [*exited]}}
  - {want: *notReady, status: {initContainerStatuses: [*exited]}}
  - {want: *notReady, spec: {restartPolicy: OnFailure}, status: {containerStatuses: [*exited]}}
  - {want: *notReady, status: {containerStatuses: [{<<: *retrying, restartCount: 1}]}}
  - {want: *notReady, status: {containerStatuses: [{<<: *retrying, ready: true}]}}
  - {want: *notReady, status: {containerStatuses: [{<<: *retrying, lastState: {terminated: {<<: *crash, startedAt: "2025-01-01T00:00:00Z"}}}]}} # it ran for a year
  - {want: *notReady, status: {containerStatuses: [*retrying], conditions: [{<<: *unready, lastTransitionTime: "2026-02-01T00:00:00Z"}]}} # it has been ready since
  - {want: Ready, status: {containerStatuses: [*retrying], conditions: [*ready]}}
v1 ReplicationController:
  - {want: Ready, spec: {replicas: 3}, status: *three}
  - {want: "Progressing Unavailable: 0 of 3 pods are available", spec: {replicas: 3}, status: {observedGeneration: 2}}
v1 Node:
  - {want: Ready, status: {conditions: [*ready]}}
  - {want: &readyIsFalse "Progressing Progressing: condition Ready is False", status: {conditions: [*unready]}}
  - {want: "Progressing Progressing: condition Ready is Unknown", status: {conditions: [{type: Ready, status: Unknown}]}}
  - {error: "status.conditions[0].status: want a string, got a boolean", status: {conditions: [{type: Ready, status: true}]}}
  - {error: 'status.observedGeneration: want an integer, got "5d8f"', status: {observedGeneration: 5d8f, conditions: [*ready]}}
networking.k8s.io/v1 ServiceCIDR:
  - {want: *readyIsFalse, status: {conditions: [*unready]}}
v1 PersistentVolume:
  - {want: Ready, status: {phase: Available}}
  - {want: Ready, status: {phase: Bound}}
  - {want: "Progressing Pending: it is not available yet"}
  - {want: "Progressing Released: its PVC was deleted, and it has not been reclaimed", status: {phase: Released}}
  - {want: "Failed ReclaimFailed: no deleter", status: {phase: Failed, message: no deleter}}
storage.k8s.io/v1 VolumeAttachment:
  - {want: Ready, status: {attached: true}}
  - {want: "Progressing NotAttached: busy", status: {attachError: {message: busy}}}
certificates.k8s.io/v1 CertificateSigningRequest:
  - {want: Ready, status: {certificate: LS0t, conditions: [&approved {type: Approved, status: "True"}]}}
  - {want: &notIssued "Progressing NotIssued: its certificate has not been issued", status: {conditions: [*approved]}}
  - {want: "Failed Failed: condition Denied is True", status: {conditions: [{type: Denied, status: "True"}]}}
  - {want: &failed "Failed Failed: condition Failed is True", status: {conditions: [*approved, &failure {type: Failed, status: "True"}]}}
certificates.k8s.io/v1beta1 PodCertificateRequest:
  - {want: Ready, status: {certificateChain: "-----"}}
  - {want: *notIssued}
storagemigration.k8s.io/v1beta1 StorageVersionMigration:
  - {want: Ready, status: {conditions: [&succeeded {type: Succeeded, status: "True"}]}}
  - {want: *failed, status: {conditions: [*failure]}}
flowcontrol.apiserver.k8s.io/v1 FlowSchema:
  - {want: Ready}
  - {want: "Progressing Progressing: condition Dangling is True", status: {conditions: [{type: Dangling, status: "True"}]}}
autoscaling/v2 HorizontalPodAutoscaler:
  - {want: Ready, status: {conditions: [&able {type: AbleToScale, status: "True"}, {type: ScalingActive, status: "True"}, {type: ScalingLimited, status: "True"}]}}
  - {want: Ready, status: {conditions: [*able, {type: ScalingActive, status: "False", reason: ScalingDisabled}]}}
  - {want: "Progressing Progressing: condition AbleToScale is not reported yet"}
  - {want: &noScale "Progressing FailedGetScale: not found", status: {conditions: [{type: AbleToScale, status: "False", reason: FailedGetScale, message: not found}]}}
  - {want: "Progressing FailedGetResourceMetric: no cpu", status: {conditions: [*able, {type: ScalingActive, status: "False", reason: FailedGetResourceMetric, message: no cpu}]}}
autoscaling/v1 HorizontalPodAutoscaler:
  - {want: Ready, metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type": "AbleToScale", "status": "True"}]'}}}
  - want: *noScale
    metadata: {annotations: {autoscaling.alpha.kubernetes.io/conditions: '[{"type": "AbleToScale", "status": "False", "reason": "FailedGetScale", "message": "not found"}]'}}
v1 Service:
  - {error: "status.loadBalancer: want an object, got a string", status: {loadBalancer: none}}
  - {want: Ready}
  - {want: &noAddress "Progressing NoAddress: its load balancer has no address", spec: {type: LoadBalancer}}
  - {want: Ready, spec: {type: LoadBalancer}, status: {loadBalancer: {ingress: [{ip: 192.0.2.1}]}}}
networking.k8s.io/v1 Ingress:
  - {want: *noAddress, status: {loadBalancer: {ingress: [{}]}}}
  - {want: Ready, status: {loadBalancer: {ingress: [{hostname: shop.test}]}}}
v1 PersistentVolumeClaim:
  - {error: "status.conditions[0]: want an object, got a string", status: {phase: Bound, conditions: [Resizing]}}
  - {error: "status.conditions[0].status: want a string, got a boolean", status: {phase: Bound, conditions: [{type: Resizing, status: true}]}}
  - {want: Ready, status: {phase: Bound}}
  - {want: "Failed Lost: its volume is lost", status: {phase: Lost}}
  - {want: "Progressing Unbound: it is not bound to a volume", status: {phase: Pending}}
  - {want: Ready, status: {phase: Pending}, probes: [{kind: PersistentVolumeClaim}]}
  - {want: *deleting, metadata: *deleted, probes: [{kind: PersistentVolumeClaim}]}
v1 ConfigMap:
  - {want: Ready}
  - {error: "metadata.deletionTimestamp: want a string, got a number", metadata: {deletionTimestamp: 1}}
policy/v1 PodDisruptionBudget:
  - {want: Ready, status: {conditions: [{type: DisruptionAllowed, status: "False", reason: InsufficientPods}]}}
  - {want: "Progressing SyncFailed: no scale", status: {conditions: [{type: DisruptionAllowed, status: "False", reason: SyncFailed, message: no scale}]}}
  - {want: Ready}
  - {want: *unobserved, status: {observedGeneration: 1}}
apiextensions.k8s.io/v1 CustomResourceDefinition:
  - {want: Ready, status: {conditions: [{type: Established, status: "True"}]}}
  - {want: "Progressing Progressing: condition Established is not reported yet"}
  - {want: "Failed KindConflict: in use", status: {conditions: [{type: NamesAccepted, status: "False", reason: KindConflict, message: in use}]}}
apiregistration.k8s.io/v1 APIService:
  - {want: Ready, status: {conditions: [&available {type: Available, status: "True"}]}}
  - {want: "Progressing MissingEndpoints: condition Available is False (MissingEndpoints)", status: {conditions: [{type: Available, status: "False", reason: MissingEndpoints}]}}
gateway.networking.k8s.io/v1 GatewayClass:
  - {want: Ready, status: {conditions: [&accepted {type: Accepted, status: "True", observedGeneration: 2}]}}
  - {want: "Progressing Pending: waiting", status: {conditions: [{type: Accepted, status: "False", reason: Pending, message: waiting}]}}
gateway.networking.k8s.io/v1 Gateway:
  - {want: Ready, status: {conditions: [*accepted, {type: Programmed, status: "True"}]}}
  - {want: "Progressing Progressing: condition Programmed is not reported yet", status: {conditions: [*accepted]}}
  - {want: *unobserved, status: {conditions: [*accepted, {type: Programmed, status: "True", observedGeneration: 1}]}}
  - {want: "Progressing AddressNotAssigned: none", status: {conditions: [*accepted, &unassigned {type: Programmed, status: "False", reason: AddressNotAssigned, message: none}]}}
  - {want: "Failed Invalid: bad", status: {conditions: [*accepted, {type: Programmed, status: "False", reason: Invalid, message: bad}]}}
  - {want: Ready, spec: &tls {listeners: [{name: tls}]}, status: {conditions: &working [*accepted, {type: Programmed, status: "True"}], listeners: [{name: tls, conditions: *working}]}}
  - want: "Progressing NotFound: listener tls: it is missing"
    spec: *tls
    status:
      conditions: *working
      listeners: [{name: tls, conditions: [*accepted, &unresolved {type: ResolvedRefs, status: "False", reason: NotFound, message: it is missing}, {type: Programmed, status: "False", reason: Invalid}]}]
  - {want: "Failed Failed: listener tls: condition Conflicted is True", spec: *tls, status: {conditions: *working, listeners: [{name: tls, conditions: [{type: Conflicted, status: "True"}]}]}}
  - {want: "Failed Failed: listener tls: condition Accepted is False", spec: *tls, status: {conditions: *working, listeners: [{name: tls, conditions: [&rejected {type: Accepted, status: "False"}]}]}}
  - {want: Ready, spec: *tls, status: {conditions: *working, listeners: [{name: former, conditions: [*rejected]}]}}
  - {want: "Progressing ListenersNotValid: one of two", status: {conditions: [{<<: *accepted, reason: ListenersNotValid, message: one of two}, {type: Programmed, status: "True"}]}}
gateway.networking.k8s.io/v1 HTTPRoute:
  - {want: "Progressing NotFound: Gateway edge: it is missing", status: {parents: [{parentRef: {name: edge}, conditions: [*accepted, *unresolved]}]}}
  - {want: "Failed Failed: Gateway edge: condition PartiallyInvalid is True", status: {parents: [{parentRef: {name: edge}, conditions: [*accepted, {type: PartiallyInvalid, status: "True"}]}]}}
  - want: Ready
    spec: &edge {parentRefs: [{name: edge, port: 80}]}
    status:
      parents:
        - &byEdge {parentRef: {group: gateway.networking.k8s.io, kind: Gateway, namespace: shop, name: edge}, conditions: [*accepted]}
        - &refusal {parentRef: {name: inner}, conditions: [{type: Accepted, status: "False", reason: NotAllowedByListeners, message: not allowed}]}
  - {want: "Failed NotAllowedByListeners: Gateway inner: not allowed", spec: {parentRefs: [{name: edge}, {name: new}, {name: inner}]}, status: {parents: [*byEdge, *refusal]}}
  - {want: "Progressing Pending: Gateway edge, section tls has not accepted it yet", spec: {parentRefs: [{name: edge}, {name: edge, sectionName: tls}]}, status: {parents: [*byEdge]}}
  - {want: "Progressing Pending: Gateway edge has not accepted it yet", spec: {parentRefs: [{name: edge, namespace: other}]}, status: {parents: [*byEdge]}}
  - {want: "Progressing AddressNotAssigned: Gateway edge: none", spec: *edge, status: {parents: [*byEdge, {<<: *byEdge, conditions: [*accepted, *unassigned]}]}}
  - want: "Progressing GenerationNotObserved: Gateway edge: its controller has not seen the latest spec"
    spec: *edge
    status: {parents: [{<<: *byEdge, conditions: [{<<: *accepted, observedGeneration: 1}]}]}
  - want: "Progressing Pending: Gateway edge has not accepted it yet"
    spec: {parentRefs: [{name: edge, port: 80}, {name: edge, port: 443}]}
    status: {parents: [&byPort80 {parentRef: {name: edge, port: 80}, conditions: [*accepted]}]}
  - {want: Ready, spec: *edge, status: {parents: [*byPort80, {<<: *refusal, parentRef: {name: edge, port: 81}}]}}
  - {want: Ready, spec: {parentRefs: [{name: edge}]}, status: {parents: [*byPort80]}}
  - {want: &orphan "Progressing Pending: no parent has accepted it yet"}
  - {want: Ready, status: {parents: [*byEdge]}}
gateway.networking.k8s.io/v1 BackendTLSPolicy:
  - {want: Ready, status: {ancestors: [{ancestorRef: {name: edge}, conditions: [*accepted]}]}}
  - {want: *orphan}
gateway.networking.k8s.io/v1 ReferenceGrant:
  - {want: Ready}
monitoring.coreos.com/v1 Prometheus:
  - {want: Ready, status: {conditions: [*available, &reconciled {type: Reconciled, status: "True"}]}}
  - {want: "Progressing Progressing: condition Reconciled is not reported yet", status: {conditions: [*available]}}
  - {want: "Progressing SomePodsNotReady: shard 0", status: {conditions: [*reconciled, {type: Available, status: Degraded, reason: SomePodsNotReady, message: shard 0}]}}
  - {want: *unobserved, status: {conditions: [*available, {<<: *reconciled, observedGeneration: 1}]}}
  - {want: "Suspended Paused: it is paused", spec: {paused: true}, status: {conditions: [*available, *reconciled]}}
monitoring.coreos.com/v1 ServiceMonitor:
  - {want: Ready}
  - {want: Ready, status: {bindings: [{conditions: [*accepted]}]}}
  - {want: "Progressing Progressing: condition Accepted is False", status: {bindings: [{conditions: [*accepted]}, {conditions: [*rejected]}]}}
networking.istio.io/v1 Gateway:
  - {want: Ready}
networking.istio.io/v1 WorkloadEntry:
  - {want: "Progressing Progressing: condition Healthy is False", status: {conditions: [{type: Healthy, status: "False"}]}}
snapshot.storage.k8s.io/v1 VolumeSnapshot:
  - {want: &silent "Unknown Unknown: condition Ready is not reported yet; if this kind has none, describe the kind with a health.Probe"}
  - {want: Ready, status: {readyToUse: true}, probes: [{group: snapshot.storage.k8s.io, kind: VolumeSnapshot, phase: status.readyToUse, readyphase: "true"}]}
example.com/v1 Deployment:
  - {want: *silent, spec: {replicas: 3}, status: *three, probes: [{group: apps, kind: Deployment}]}
example.com/v1 Database:
  - {want: Ready, status: {conditions: [*ready]}}
  - {want: Ready, status: {observedGeneration: "2", conditions: [*ready]}}
  - {want: *unobserved, status: {observedGeneration: "1", conditions: [*ready]}}
  - {want: *unobserved, status: {observedGeneration: -1}}
  - {want: *unobserved, status: {observedGeneration: 2, conditions: [{<<: *ready, observedGeneration: 1}]}}
  - {want: "Progressing Progressing: condition Ready is False", status: {conditions: [*unready]}}
  - {want: "Unknown Unknown: condition Ready is Unknown", status: {conditions: [{type: Ready, status: "yes"}]}}
  - {want: "Unknown Unknown: the copies of condition Ready disagree", status: {conditions: [*ready, *unready, *ready]}}
  - {want: "Progressing Upgrade: to 16", status: {conditions: [*ready, &busy {type: Reconciling, status: "True", reason: Upgrade, message: to 16}]}}
  - {want: 'Failed Disk: full\n\x1b[2J', status: {conditions: [*busy, &stalled {type: Stalled, status: "True", reason: Disk, message: "full\n\e[2J\n"}]}}
  - {want: Ready, status: {conditions: [*ready, {<<: *stalled, observedGeneration: 1}]}}
  - {want: Ready, status: {conditions: [*available, *stalled]}, probes: &probes [{group: example.com, kind: Database, ready: Available, failed: Degraded}, &bare {group: example.com, kind: Database}]}
  - {want: "Unknown Unknown: condition Available is not reported yet", status: {conditions: [*ready]}, probes: *probes}
  - {want: &degraded "Failed Failed: condition Degraded is True", status: {conditions: [*available, &worn {type: Degraded, status: "True"}]}, probes: *probes}
  - {want: Ready, probes: &onlyFailed [{<<: *bare, failed: Degraded}]}
  - {want: *degraded, status: {conditions: [*worn]}, probes: *onlyFailed}
  - {want: *unobserved, status: {conditions: [{<<: *worn, observedGeneration: 1}]}, probes: *onlyFailed}
  - {error: "probes[1].Kind: is empty", probes: [*bare, {ready: Available}]}
  - {error: "status.conditions[1]: want an object, got a string", status: {conditions: [*ready, Stalled]}}
  - {want: Ready, status: {conditions: [{type: Ready, status: true}, {type: Failed, status: false}]}}
  - {want: *readyIsFalse, status: {conditions: [{type: Ready, status: false}]}}
  - {want: Ready, status: {observedGeneration: 5d8f, conditions: [{<<: *ready, observedGeneration: 5d8f}]}}
  - {want: Ready, status: {observedGeneration: "5687495586", conditions: [*ready]}}
  - {want: *unobserved, status: {observedGeneration: "7", conditions: [*ready]}}
  - {want: "Progressing Progressing: condition Synced is False", status: {conditions: [*ready, &unsynced {type: Synced, status: "False"}]}}
  - {want: *unobserved, status: {conditions: [*ready, {type: Synced, status: "True", observedGeneration: 1}]}}
  - {want: Ready, status: {conditions: [{<<: *ready, observedGeneration: 2}, {<<: *unsynced, observedGeneration: 1}]}}
  - {want: *degraded, status: {conditions: [*ready, *worn]}}
  - {want: *failed, status: {conditions: [&paused {type: Paused, status: "True"}, *failure]}}
  - {want: "Suspended Suspended: condition Paused is True", status: {conditions: [*ready, *paused]}}
  - {want: &inFailed 'Failed Failed: status.phase is "Failed"', status: {phase: Failed, conditions: [*ready]}}
  - {want: 'Failed Failed: status.state is "ERROR"', status: {state: ERROR}}
  - {want: *unobserved, status: {phase: Failed, conditions: [{<<: *unready, observedGeneration: 1}]}}
  - {want: Ready, status: {state: {nodes: 3}, phase: 2, conditions: [*ready]}}
  - {want: Ready, status: {conditions: [*succeeded]}}
  - {want: Ready, status: {conditions: [&valid {type: Valid, status: "True"}]}}
  - {want: *readyIsFalse, status: {conditions: [*valid, *unready]}}
  - {want: "Progressing Progressing: condition Succeeded is False", status: {conditions: [*valid, {type: Succeeded, status: "False"}]}}
  - {want: "Progressing Progressing: condition Available is False", status: {conditions: [*valid, {type: Available, status: "False"}]}}
  - {want: *silent, status: {phase: Running, conditions: [*available, *reconciled]}}
  - {want: Ready, status: {phase: Idle}, probes: [&phased {<<: *bare, phase: status.phase, readyphase: Running|Idle, failedphase: Failed}]}
  - {want: *inFailed, status: {phase: Failed}, probes: [*phased]}
  - {want: 'Progressing Progressing: status.phase is "Run"', status: {phase: Run}, probes: [*phased]}
  - {want: "Unknown Unknown: status.phase is not reported yet", probes: [*phased]}
  - {want: Ready, probes: [{<<: *phased, readyphase: ""}]}
  - {want: *readyIsFalse, status: {phase: Idle, conditions: [*unready]}, probes: [{<<: *phased, ready: Ready}]}
  - {want: *degraded, status: {phase: Idle, conditions: [*worn]}, probes: [*bare, *phased, {<<: *bare, failed: Degraded}]}
  - {want: 'Failed Failed: status.shards[1].state is "Failed"', status: &shards {shards: [{id: a, state: Idle}, {id: b, state: Failed}]}, probes: [{<<: *phased, phase: "status.shards[*].state"}]}
  - {want: Ready, status: *shards, probes: [{<<: *phased, phase: "status.shards[id=a].state"}]}
  - {want: "Unknown Unknown: status.shards[id=c].state is not reported yet", status: *shards, probes: [{<<: *phased, phase: "status.shards[id=c].state"}]}
  - {error: "status.phase: want a string, got a list", status: {phase: []}, probes: [*phased]}
  - {error: "probes[0].Phase: needs ReadyPhase or FailedPhase", probes: [{<<: *bare, phase: status.phase}]}
  - {error: "probes[0].Phase: is empty, so there is nowhere to read ReadyPhase or FailedPhase", probes: [{<<: *phased, phase: ""}]}
  - {error: 'probes[0].Phase: "status.*" has a wildcard in place of a field''s name', probes: [{<<: *phased, phase: "status.*"}]}
