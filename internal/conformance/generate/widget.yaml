apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: widgets.example.com}
spec:
  group: example.com
  names: {kind: Widget, plural: widgets}
  scope: Namespaced
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            status: {type: object, properties: {phase: {type: string}}}
            spec:
              type: object
              properties:
                class: &sealed {type: string, x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]}
                mode: {type: string, enum: [Fast, Safe], default: Safe}
                replicas: {type: integer, default: 1}
                paused: {type: boolean}
                enabled: {type: boolean, default: true}
                priority: {type: integer}
                ratio: {type: number}
                note: {type: string, nullable: true, default: a}
                surge: {x-kubernetes-int-or-string: true}
                memory:
                  x-kubernetes-int-or-string: true
                  pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                timeout: {type: string, format: duration, default: 90s}
                notBefore: {type: string, format: date-time}
                key: {type: string, format: byte}
                zones: &set {type: array, items: {type: string}, x-kubernetes-list-type: set}
                filters: &strings {type: array, items: {type: string}}
                methods: {type: array, items: {type: string}, x-kubernetes-list-type: set, default: [a, b]}
                retry: &retry
                  type: object
                  properties: &retryFields
                    attempts: {type: integer, default: 3}
                    jitter: {type: boolean}
                    reasons: *set
                fallback: {type: object, properties: *retryFields, default: {}}
                whole: {type: object, properties: *retryFields, x-kubernetes-map-type: atomic}
                sealed:
                  type: object
                  properties: *retryFields
                  x-kubernetes-validations: [{rule: self == oldSelf, message: is immutable}]
                listeners:
                  type: array
                  maxItems: 16
                  x-kubernetes-list-type: map
                  x-kubernetes-list-map-keys: [port, protocol]
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: {type: integer}
                      protocol: {type: string, enum: [TCP, UDP], default: TCP}
                      class: *sealed
                      hosts: *set
                      retry: *retry
                stages:
                  type: array
                  items:
                    type: object
                    required: [port]
                    properties:
                      port: {type: integer}
                      protocol: {type: string, enum: [TCP, UDP], default: TCP}
                      hosts: *strings
                      retry: *retry
                routes: {type: object, additionalProperties: *retry}
                tags: &map {type: object, additionalProperties: {type: string}}
                match: {type: object, additionalProperties: {type: string}, x-kubernetes-map-type: atomic}
                groups: {type: object, additionalProperties: *strings}
                selector:
                  type: object
                  x-kubernetes-map-type: atomic
                  properties:
                    matchLabels: *map
                    matchExpressions:
                      type: array
                      items:
                        type: object
                        required: [key, operator]
                        properties: {key: {type: string}, operator: {type: string}, values: *strings}
                config: {type: object, x-kubernetes-preserve-unknown-fields: true}
