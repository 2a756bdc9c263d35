apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: apps.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {plural: apps, kind: App}
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
              # As if the field had become required in a later release.
              x-kubernetes-validations: [{rule: "has(self.replicas) || !has(self.note) || self.note != 'needs replicas'"}]
              properties:
                replicas: {type: integer}
                note: {type: string, maxLength: 100}
