---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: proxies.steady.example.com
spec:
  group: steady.example.com
  names:
    kind: Proxy
    listKind: ProxyList
    plural: proxies
    singular: proxy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Proxy runs nginx on each of some nodes, in front of some pods.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ProxySpec is what a Proxy should be.
            properties:
              approved:
                additionalProperties:
                  type: string
                description: Approved maps the name of a manual partition to the image
                  that it may start.
                type: object
              backendPort:
                default: 80
                description: BackendPort is the port on which they listen.
                format: int32
                maximum: 65535
                minimum: 1
                type: integer
              backends:
                description: Backends picks the pods in this namespace that get the
                  requests. The pods of a Proxy are never among them.
                properties:
                  matchExpressions:
                    description: MatchExpressions lists further requirements.
                    items:
                      description: A Requirement constrains one label.
                      properties:
                        key:
                          description: Key is the label's key.
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                            NotIn also matches when the label is absent.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values must be given for In and NotIn, and
                            only for them.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: MatchLabels lists labels that must be present with
                      these values.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              image:
                description: Image is the nginx image. A new one reaches the nodes
                  as Rollout says.
                minLength: 1
                type: string
              nodes:
                description: Nodes picks the nodes that run the proxy.
                properties:
                  matchExpressions:
                    description: MatchExpressions lists further requirements.
                    items:
                      description: A Requirement constrains one label.
                      properties:
                        key:
                          description: Key is the label's key.
                          type: string
                        operator:
                          description: Operator is In, NotIn, Exists or DoesNotExist.
                            NotIn also matches when the label is absent.
                          enum:
                          - In
                          - NotIn
                          - Exists
                          - DoesNotExist
                          type: string
                        values:
                          description: Values must be given for In and NotIn, and
                            only for them.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: MatchLabels lists labels that must be present with
                      these values.
                    type: object
                type: object
                x-kubernetes-map-type: atomic
              pool:
                default: default
                description: |-
                  Pool names the Service, ConfigMap and Deployments. Of the Proxies in a namespace that name one pool,
                  one runs it and the others stand by.
                maxLength: 63
                type: string
                x-kubernetes-validations:
                - message: is immutable
                  rule: self == oldSelf
              rollout:
                description: Rollout says how an image spreads over the nodes.
                properties:
                  deadlineSeconds:
                    description: |-
                      DeadlineSeconds is how long after its assignment a target that is not ready counts as failed. From then on,
                      one that is offline and not excused counts against Tolerate too, even if it was ready before. 0 means never.
                    format: int32
                    maximum: 2147483647
                    minimum: 0
                    type: integer
                  maxUnavailable:
                    description: |-
                      MaxUnavailable is the pace of each partition that sets none of its own: how many of its targets may be
                      unavailable at once. The default is 25%, and 0 halts the rollout.
                    pattern: ^([0-9]{1,9}|(100|[0-9]{1,2})%)$
                    x-kubernetes-int-or-string: true
                  maxUnavailablePartitions:
                    description: |-
                      MaxUnavailablePartitions is how many partitions that are held only by failures may be passed over, once the
                      revision is proved in another. The default is 0. A percentage is of all partitions, "rest" included.
                    pattern: ^([0-9]{1,9}|(100|[0-9]{1,2})%)$
                    x-kubernetes-int-or-string: true
                  maxUnavailableTotal:
                    description: |-
                      MaxUnavailableTotal protects a quorum that spans partitions. While this many targets are unavailable in all
                      partitions together, passed ones too, no available target is handed the revision. Tolerated failures count, and
                      so do offline targets unless Offline is Ignore. A percentage is of all targets. Unset is no limit.
                      Broken targets count even behind a closed gate, so one of them can hold the whole rollout.
                    pattern: ^([0-9]{1,9}|(100|[0-9]{1,2})%)$
                    x-kubernetes-int-or-string: true
                  offline:
                    description: |-
                      Offline says which offline targets are excused: Skip (the default) excuses those that were not handed this
                      revision, and Count none. Ignore is like Skip until some target has proved the revision, and then excuses all.
                      The others count as unavailable and hold their partition's gate.
                    enum:
                    - Skip
                    - Count
                    - Ignore
                    type: string
                  partitions:
                    description: |-
                      Partitions are updated in order. A target belongs to the first that it matches; those that match none form a
                      last partition, named "rest".
                    items:
                      description: |-
                        A Partition is one stage of a rollout. A target must meet all of Names, Selector and Share that are set,
                        so a partition with none of them takes every target that is left.

                        An empty partition passes, unless it is Manual, or has a soak while no target has proved the revision. Then it stays
                        closed until it is approved, since its selector may be misspelt.
                      properties:
                        manual:
                          description: Manual makes the partition start only once
                            the revision is approved for it.
                          type: boolean
                        maxUnavailable:
                          description: MaxUnavailable is this partition's pace. The
                            default is the strategy's.
                          pattern: ^([0-9]{1,9}|(100|[0-9]{1,2})%)$
                          x-kubernetes-int-or-string: true
                        name:
                          description: Name must be unique, and not "rest".
                          minLength: 1
                          type: string
                        names:
                          description: Names lists targets by name. If none of them
                            exists, the partition's gate stays closed.
                          items:
                            type: string
                          type: array
                          x-kubernetes-list-type: atomic
                        selector:
                          description: Selector picks targets by their labels.
                          properties:
                            matchExpressions:
                              description: MatchExpressions lists further requirements.
                              items:
                                description: A Requirement constrains one label.
                                properties:
                                  key:
                                    description: Key is the label's key.
                                    type: string
                                  operator:
                                    description: Operator is In, NotIn, Exists or
                                      DoesNotExist. NotIn also matches when the label
                                      is absent.
                                    enum:
                                    - In
                                    - NotIn
                                    - Exists
                                    - DoesNotExist
                                    type: string
                                  values:
                                    description: Values must be given for In and NotIn,
                                      and only for them.
                                    items:
                                      type: string
                                    type: array
                                    x-kubernetes-list-type: atomic
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                              x-kubernetes-list-type: atomic
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: MatchLabels lists labels that must be present
                                with these values.
                              type: object
                          type: object
                          x-kubernetes-map-type: atomic
                        share:
                          description: |-
                            Share picks about this percentage of all targets, by a stable hash of their names. Shares are cumulative:
                            after a partition with 10, one with 50 takes the next 40 percent. A target is picked if the first eight
                            bytes of the SHA-256 of its name, as a big-endian number modulo 100, are below Share.
                          format: int32
                          maximum: 100
                          minimum: 0
                          type: integer
                        soakSeconds:
                          description: |-
                            SoakSeconds is how long a target must stay ready to prove the revision. It keeps its slot until then.
                            The soak runs from the later of its assignment and the time when it last became ready.
                          format: int32
                          maximum: 2147483647
                          minimum: 0
                          type: integer
                        tolerate:
                          description: Tolerate is how many targets may be left behind
                            that have failed, or are offline past the deadline. The
                            default is 0.
                          pattern: ^([0-9]{1,9}|(100|[0-9]{1,2})%)$
                          x-kubernetes-int-or-string: true
                      required:
                      - name
                      type: object
                    type: array
                    x-kubernetes-list-type: atomic
                type: object
              serviceAnnotations:
                additionalProperties:
                  type: string
                description: ServiceAnnotations are put on the Service.
                type: object
            required:
            - backends
            - image
            - nodes
            type: object
          status:
            default:
              observedGeneration: 0
            description: The default tells kstatus that a new Proxy has not been looked
              at yet.
            properties:
              conditions:
                description: Conditions are Accepted, RolledOut, Ready, Reconciling
                  and Stalled.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                description: ObservedGeneration is the generation that this status
                  describes.
                format: int64
                type: integer
              partitions:
                description: Partitions show the progress of the rollout.
                items:
                  description: |-
                    PartitionStatus is the progress of one partition. It can be a field of a custom resource's status.
                    Exempt targets are in none of its counts.
                  properties:
                    done:
                      description: Done is the number that have proved the revision.
                      format: int32
                      type: integer
                    maxUnavailable:
                      description: MaxUnavailable is the pace in effect.
                      format: int32
                      type: integer
                    name:
                      description: Name is the partition's name.
                      type: string
                    passed:
                      description: Passed is true if the gate after the partition
                        is open.
                      type: boolean
                    size:
                      description: Size is the number of targets in it.
                      format: int32
                      type: integer
                    unavailable:
                      description: Unavailable is the number that count against MaxUnavailable.
                      format: int32
                      type: integer
                  required:
                  - done
                  - maxUnavailable
                  - name
                  - passed
                  - size
                  - unavailable
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              passed:
                additionalProperties:
                  type: string
                description: Passed maps the name of a partition to the image that
                  it has proved.
                type: object
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
