apiVersion: steady.example.com/v1alpha1
kind: Proxy
metadata:
  name: shop
spec:
  image: nginx:1.29
  nodes: {matchLabels: {example.com/role: edge}}
  backends: {matchLabels: {app: shop}}
  backendPort: 8080
  rollout:
    maxUnavailable: 50%
    deadlineSeconds: 600
    partitions:
      - {name: canary, names: [edge-0], soakSeconds: 60}
