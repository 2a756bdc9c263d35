- apiVersion: v1
  kind: Service
  metadata:
    name: web
  spec:
    type: NodePort
- apiVersion: v1
  kind: Secret
  metadata:
    name: s
  stringData:
    k: a
