# Corners of the server's behaviour. The controller creates an object, and then wants it again, and with each of some
# JSON merge patches, in which <null> writes a null. Each runs under apply and under update, unless "only" names one.
#
# "wants" are judged by the server alone: by its refusal, or by the raw JSON of a dry run. "same" must be accepted, and are
# model-labelled as another order or spelling of one meaning. -update records them in diff/testdata/faults/corners.jsonl.
#
# "spec" is the schema of a custom resource's spec, and "stored" its schema in another version, which is the stored one.
# "since" is the first of the tested releases that has the corner, such as 31 for 1.31.

- name: negative-grace
  kind: Pod
  create: {spec: {automountServiceAccountToken: false, terminationGracePeriodSeconds: -5, containers: [{name: a, image: a}]}}
  wants:
    one: {spec: {terminationGracePeriodSeconds: 1}}
    zero: {spec: {terminationGracePeriodSeconds: 0}}
- name: negative-grace-in-template
  kind: PodTemplate
  create: {template: {spec: {terminationGracePeriodSeconds: -5, containers: [{name: a, image: a}]}}}
  wants:
    one: {template: {spec: {terminationGracePeriodSeconds: 1}}}
- name: huge-pages-add-up
  since: 34
  kind: Pod
  create:
    spec:
      automountServiceAccountToken: false
      resources: {requests: {cpu: "1"}}
      initContainers:
        - {name: side, image: a, restartPolicy: Always, resources: {limits: {hugepages-2Mi: 2Mi, memory: 8Mi}}}
        - {name: setup, image: a, resources: {limits: {hugepages-1Gi: 1Gi, hugepages-2Mi: 4Mi, memory: 8Mi}}}
      containers:
        - {name: a, image: a, resources: {limits: {hugepages-2Mi: 4Mi, memory: 8Mi}}}
        - {name: b, image: a, resources: {limits: {hugepages-2Mi: 2Mi, memory: 8Mi}}}
  wants:
    stated: {spec: {resources: {limits: {hugepages-2Mi: 8Mi}}}}
    label: {metadata: {labels: {a: b}}}
- name: images
  kind: PodTemplate
  create: {template: {spec: {containers: [{name: a, image: "Example/app"}, {name: b, image: "shop/App"}, {name: c, image: "app:latest@sha256:0"}]}}}

- name: env
  kind: PodTemplate
  create:
    template: {spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: a}}], env: [
      &early {name: EARLY, value: $(P)}, &p {name: P, value: "1"}, &u {name: U, value: "x$(P)"},
      &a {name: A, value: "$$(P) $(date)"}, &b {name: B, value: "$(P"}]}]}}
  wants:
    use-first: {template: {spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: a}}], env: [*early, *u, *p, *a, *b]}]}}}
    shadowed: {template: {spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: a}}], env: [*p, *early, *u, *a, *b]}]}}}
  same:
    unused: {template: {spec: {containers: [{name: a, image: a, envFrom: [{configMapRef: {name: a}}], env: [*b, *early, *a, *p, *u]}]}}}
- name: addresses
  apiVersion: discovery.k8s.io/v1
  kind: EndpointSlice
  create: {addressType: IPv4, endpoints: [{addresses: [192.0.2.2, 192.0.2.1, 192.0.2.3]}]}
  wants:
    first: {endpoints: [{addresses: [192.0.2.1, 192.0.2.2, 192.0.2.3]}]}
  same:
    rest: {endpoints: [{addresses: [192.0.2.2, 192.0.2.3, 192.0.2.1]}]}
- name: volume
  kind: PersistentVolume
  create:
    spec:
      accessModes: [ReadWriteOnce, ReadOnlyMany, ReadWriteMany]
      capacity: {storage: 1Gi}
      csi: {driver: example.com, volumeHandle: a}
      nodeAffinity: {required: {nodeSelectorTerms: [
        {matchExpressions: [&region {key: failure-domain.beta.kubernetes.io/region, operator: Exists}, &os {key: beta.kubernetes.io/os, operator: In, values: [a]}]},
        &machine {matchExpressions: [{key: beta.kubernetes.io/arch, operator: Exists}, {key: beta.kubernetes.io/instance-type, operator: Exists},
          {key: topology.kubernetes.io/zone, operator: Exists}]}]}}
  wants:
    first-mode: {spec: {accessModes: [ReadOnlyMany, ReadWriteOnce, ReadWriteMany]}}
    one-label: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [*region, {key: kubernetes.io/os, operator: In, values: [a]}]}, *machine]}}}}
    label-and-value: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [*region, {key: kubernetes.io/os, operator: In, values: [b]}]}, *machine]}}}}
    wrong-label: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: Exists}, *os]}, *machine]}}}}
    other-labels: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/region, operator: Exists}, *os]},
      {matchExpressions: [{key: kubernetes.io/arch, operator: Exists}, {key: node.kubernetes.io/instance-type, operator: Exists},
        {key: topology.kubernetes.io/zone, operator: Exists}]}]}}}}
    back-to-beta: {spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [*region, *os]},
      {matchExpressions: [{key: beta.kubernetes.io/arch, operator: Exists}, {key: beta.kubernetes.io/instance-type, operator: Exists},
        {key: failure-domain.beta.kubernetes.io/zone, operator: Exists}]}]}}}}
    dropped: {spec: {nodeAffinity: null}}
  same:
    other-modes: {spec: {accessModes: [ReadWriteOnce, ReadWriteMany, ReadOnlyMany]}}

- name: annotated-claim
  kind: PersistentVolumeClaim
  create:
    metadata: {annotations: {volume.beta.kubernetes.io/storage-class: b}}
    spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  status: &bound {phase: Bound, capacity: {storage: 1Gi}}
  wants:
    dropped: {metadata: {annotations: null}}
    copied: {spec: {storageClassName: b}}
    moved: {metadata: {annotations: null}, spec: {storageClassName: b}}
    contradicted: {spec: {storageClassName: c}}
    moved-to-another: {metadata: {annotations: null}, spec: {storageClassName: c}}
    grows: {spec: {resources: {requests: {storage: 2Gi}}}}
- name: claim-with-both
  kind: PersistentVolumeClaim
  create:
    metadata: {annotations: {volume.beta.kubernetes.io/storage-class: b}}
    spec: {accessModes: [ReadWriteOnce], storageClassName: b, resources: {requests: {storage: 1Gi}}}
  wants:
    dropped: {metadata: {annotations: null}}
- name: claim-without-class
  kind: PersistentVolumeClaim
  create: {spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 2Gi}}}}
  status: *bound
  wants:
    grows: {spec: {resources: {requests: {storage: 3Gi}}}}
    empty-annotation: {metadata: {annotations: {volume.beta.kubernetes.io/storage-class: ""}}}

- name: free-json
  spec:
    type: object
    properties:
      any: &any {x-kubernetes-preserve-unknown-fields: true}
      unset: *any
      nullable: {x-kubernetes-preserve-unknown-fields: true, nullable: true}
      open: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {declared: &string {type: string, maxLength: 64}}}
      rows: {type: array, x-kubernetes-preserve-unknown-fields: true, items: {type: object}}
      byName: {type: object, additionalProperties: *any}
  create: {spec: {any: {a: 1, gone: <null>, deep: {list: []}}, open: {a: 1, none: []}, rows: [{a: 1}], byName: {a: {b: 1}}}}
  wants:
    value-to-null: {spec: {any: {a: <null>}}}
    null-dropped: {spec: {any: {gone: null}}}
    null-to-list: {spec: {any: {gone: []}}}
    object-to-null: {spec: {any: {deep: <null>}}}
    list-to-null: {spec: {any: {deep: {list: <null>}}}}
    object-dropped: {spec: {any: {deep: null}}}
    deep-null: {spec: {any: {deep: {b: <null>}}}}
    own-null: {spec: {unset: <null>}}
    own-list: {spec: {unset: []}}
    allowed-null: {spec: {nullable: <null>}}
    open-null: {spec: {open: {b: <null>}}}
    open-list-dropped: {spec: {open: {none: null}}}
    row-null: {spec: {rows: [{a: 1, b: <null>}]}}
    entry-list: {spec: {byName: {a: {c: []}}}}
- name: additional-true
  spec: {type: object, additionalProperties: true}
  create: {spec: {a: 1, object: {b: 1}, list: [1, {b: 1}, [{c: 1}]]}}
  wants:
    pruned-edit: {spec: {object: {b: 2}, list: [1, {d: 2}, [{}]]}}
    scalar: {spec: {list: [2, {b: 1}, [{c: 1}]]}}
    new-object: {spec: {other: {b: 1}}}
    new-list: {spec: {other: []}}
    new-null: {spec: {other: <null>}}
    to-null: {spec: {a: <null>}}
- name: default-elements-in-sets
  only: update
  spec:
    type: object
    properties:
      set: {type: array, x-kubernetes-list-type: set, items: {type: string, default: a}}
      lists: {type: object, additionalProperties: {type: array, default: [a], items: *string}}
  create: {spec: {set: [b, <null>], lists: {a: <null>}}}
  wants:
    stated: {spec: {set: [b, a], lists: {a: [a]}}}
    emptied: {spec: {lists: {a: []}}}
- name: null-elements
  spec:
    type: object
    properties:
      list: {type: array, items: {type: string, default: a}}
      map: {type: object, additionalProperties: {type: object, default: {}, properties: {size: {type: integer, default: 1}}}}
      nullable: {type: array, items: {type: string, default: a, nullable: true}}
  create: {spec: {list: [<null>, b], map: {a: <null>, b: {size: 2}}, nullable: [<null>]}}
  wants:
    stated: {spec: {list: [a, b], map: {a: {size: 1}}}}
    to-null: {spec: {list: [a, <null>]}}
    new-entry: {spec: {map: {c: <null>}}}
    dropped-entry: {spec: {map: {a: null}}}
    not-defaulted: {spec: {nullable: [a]}}
- name: embedded
  spec:
    type: object
    x-kubernetes-embedded-resource: true
    properties:
      apiVersion: {type: string, default: v1}
      kind: {type: string, x-kubernetes-validations: [&fixed {rule: self == oldSelf}]}
      metadata: {type: object, properties: {name: {type: string, default: a}}}
  create: {spec: {apiVersion: v1, kind: A, metadata: {uid: a, namespace: "", annotations: {}, finalizers: [], creationTimestamp: <null>, labels: {a: b}}}}
  wants:
    defaults: {spec: {apiVersion: null, metadata: {name: a}}}
    kind: {spec: {kind: B}}
    uid: {spec: {metadata: {uid: b}}}
    label: {spec: {metadata: {labels: {a: c}}}}
    tidy: {spec: {metadata: {namespace: null, annotations: null, finalizers: null, creationTimestamp: null}}}
- name: embedded-unknown-metadata
  only: update # apply refuses it
  spec: {type: object, x-kubernetes-embedded-resource: true, x-kubernetes-preserve-unknown-fields: true}
  create: {spec: {apiVersion: v1, kind: A, metadata: {name: a, colour: red}}}
- name: storage-version
  spec:
    type: object
    properties:
      size: {type: integer}
      own: {type: integer, default: 1}
      lost: {type: integer, default: 1}
      rows: {type: array, items: {type: object, properties: {a: *string, b: *string, c: *string}}}
      open: {type: object, x-kubernetes-preserve-unknown-fields: true}
      closed: {type: object, properties: {a: *string}}
      map: {type: object, additionalProperties: *string}
  stored:
    type: object
    properties:
      size: {type: integer, default: 3}
      own: {type: integer, default: 2}
      hidden: {type: integer, default: 2}
      rows: {type: array, items: {type: object, properties: {a: *string, c: {type: string, default: c}}}}
      open: {type: object, properties: {a: {type: object, properties: {b: *string}}, d: {type: string, default: d}}}
      closed: {type: object, x-kubernetes-preserve-unknown-fields: true}
      map: {type: object, properties: {a: *string}}
  create: {spec: {rows: [{a: a, b: b}], open: {a: {b: b, c: c}, b: b}, closed: {a: a}, map: {a: a, b: b}}}
  wants:
    stated: {spec: {size: 3, own: 1}}
    size: {spec: {size: 4}}
    own: {spec: {own: 2}}
    closed: {spec: {closed: {a: b}}}
    open: {spec: {open: {a: {b: c}}}}
    map: {spec: {map: {a: b}}}
- name: storage-version-of-nulls
  only: update
  spec: {type: object, properties: {a: &nullable {type: string, nullable: true}, b: *nullable, any: *any, list: {type: array, items: *string}}}
  stored:
    type: object
    properties: {a: {type: string, default: a}, b: *string, list: {type: array, default: [a], items: *string},
      any: {type: object, properties: {rows: {type: array, items: {type: object, properties: {a: *string}}}}}}
  create: {spec: {a: <null>, b: <null>, any: {rows: [{a: a, b: b}], c: c}}}
  wants:
    emptied: {spec: {list: []}}
    row: {spec: {any: {rows: [{a: b}]}}}
- name: durations
  spec: {type: object, properties: {ttl: {type: string, format: duration, x-kubernetes-validations: [*fixed]}}}
  create: {spec: {ttl: 8d}}
  wants:
    longer: {spec: {ttl: 9d}}
  same:
    hours: {spec: {ttl: 192h}}
    words: {spec: {ttl: 1 Week 23 hours 60min}}

- name: fixed-values
  spec:
    type: object
    properties:
      other: *string
      unset: {type: array, maxItems: 4, items: *string, x-kubernetes-validations: [*fixed]}
      full: {type: array, maxItems: 4, items: *string, x-kubernetes-validations: [*fixed]}
      emptyByDefault: {type: array, maxItems: 4, default: [], items: *string, x-kubernetes-validations: [*fixed]}
      nulled: {type: string, maxLength: 8, nullable: true, default: a, x-kubernetes-validations: [*fixed]}
      pod:
        type: object
        x-kubernetes-validations: [*fixed]
        properties:
          containers:
            type: array
            maxItems: 4
            x-kubernetes-list-type: map
            x-kubernetes-list-map-keys: [name]
            items: {type: object, required: [name], properties: {name: *string, image: *string}}
  create: {spec: {full: [a, b], nulled: <null>, pod: {containers: [{name: a}, {name: b}]}}}
  wants:
    set: {spec: {unset: [a]}}
    emptied: {spec: {full: []}}
    dropped: {spec: {full: null}}
    reversed: {spec: {full: [b, a]}}
    default-filled: {spec: {emptyByDefault: [a]}}
    from-null: {spec: {nulled: b}}
    containers-reversed: {spec: {pod: {containers: [{name: b}, {name: a}]}}}
    containers-edited: {spec: {pod: {containers: [{name: b, image: a}, {name: a}]}}}
- name: rules-on-a-parent
  since: 34 # before, the rule on an optional field exceeds the budget
  rootRule: self.spec.top == oldSelf.spec.top
  spec:
    type: object
    properties: {top: *string, name: *string, free: *string, max-age: *string, namespace: *string, size: {type: integer}, force: {type: boolean},
      once: *string, later: *string, paired: *string, optional: {type: integer}, forced: *string, chosen: *string, mode: {type: string, default: a},
      ref: {type: object, properties: {a: *string, b: *string}}}
    x-kubernetes-validations:
      - rule: "self.size >= oldSelf.size && (oldSelf.name == self.name) && self.free != 'x || y' // or else\n && self.ref.a == oldSelf.ref.a"
        message: fixed
      - rule: self.max__dash__age == oldSelf.max__dash__age && self.__namespace__ == oldSelf.__namespace__ && self.mode == oldSelf.mode
      - rule: "!has(oldSelf.once) || self.once == oldSelf.once"
      - rule: "!has(oldSelf.later) || has(self.later)"
      - rule: has(self.paired) == has(oldSelf.paired)
      - rule: self.?optional == oldSelf.?optional
      - rule: self.forced == oldSelf.forced || self.force
      - rule: "has(oldSelf.chosen) ? self.chosen == oldSelf.chosen : true"
  create: {spec: {top: a, name: a, free: a, max-age: a, namespace: a, size: 1, force: true, once: a, forced: a, ref: {a: a, b: a}}}
  wants:
    top: {spec: {top: b}}
    name: {spec: {name: b}}
    name-dropped: {spec: {name: null}}
    free: {spec: {free: b, size: 2, ref: {b: b}}}
    nested: {spec: {ref: {a: b}}}
    nested-dropped: {spec: {ref: null}}
    escaped: {spec: {max-age: b}}
    reserved: {spec: {namespace: b}}
    defaulted: {spec: {mode: b}}
    once: {spec: {once: b}}
    once-dropped: {spec: {once: null}}
    later: {spec: {later: a, chosen: a}}
    paired: {spec: {paired: a}}
    optional: {spec: {optional: 1}}
    forced: {spec: {forced: b}}
- name: rules-on-items
  since: 31 # for optionalOldSelf
  spec:
    type: object
    properties:
      class: {type: string, maxLength: 8, x-kubernetes-validations: [{rule: "!oldSelf.hasValue() || self == oldSelf.value()", optionalOldSelf: true}]}
      disks:
        type: array
        maxItems: 4
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
        items: {type: object, required: [name], properties: {name: *string, class: *string, note: *string},
          x-kubernetes-validations: [{rule: self.class == oldSelf.class}]}
  create: {spec: {class: a, disks: [{name: a, class: a}]}}
  wants:
    class: {spec: {class: b}}
    edited: {spec: {disks: [{name: a, class: b}]}}
    noted: {spec: {disks: [{name: a, class: a, note: a}]}}
    replaced: {spec: {disks: [{name: b, class: b}]}}
