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
  - {want: "Progressing NotReady: it is not ready"}
  - {want: "Failed Evicted: low on memory", status: {phase: Failed, reason: Evicted, message: low on memory}}
  - {want: "Failed PodFailed: it has failed", status: {phase: Failed, conditions: [*ready]}}
  - {want: "Unknown PodUnknown: its node does not report on it", status: {phase: Unknown, conditions: [*ready]}}
  - want: "Progressing Unschedulable: it is not scheduled to a node"
    status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/7 nodes are available}]}
  - want: 'Progressing CreateContainerConfigError: container "a" waits: CreateContainerConfigError'
    status: {containerStatuses: [&misconfigured {name: a, state: {waiting: {reason: CreateContainerConfigError}}}]}
  - want: 'Failed CrashLoopBackOff: container "b" keeps crashing'
    status: {containerStatuses: [*misconfigured, {name: b, restartCount: 9, state: {waiting: {reason: CrashLoopBackOff, message: back-off 40s}}}]}
  - {want: &pull 'Failed ImagePullBackOff: container "a" cannot pull its image', status: {initContainerStatuses: [{name: a, state: {waiting: {reason: ErrImagePull}}}]}}
  - {want: *pull, status: {containerStatuses: [{name: a, state: {waiting: {reason: ImagePullBackOff}}}]}}
  - {error: "status.containerStatuses[0].state: want an object, got a string", status: {conditions: [*ready], containerStatuses: [{state: running}]}}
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
gateway.networking.k8s.io/v1 HTTPRoute:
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
snapshot.storage.k8s.io/v1 VolumeSnapshot:
  - {want: &silent "Unknown Unknown: condition Ready is not reported yet"}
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
  - {error: "status.conditions[0].status: want a string, got a boolean", status: {conditions: [{type: Ready, status: true}]}}
  - {error: "status.conditions[1]: want an object, got a string", status: {conditions: [*ready, Stalled]}}
  - {error: 'status.observedGeneration: want an integer, got "5d8f"', status: {observedGeneration: 5d8f, conditions: [*ready]}}
