# What shop-operator wants now.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: checkout
spec:
  selector:
    matchLabels: {app: checkout}
  template:
    metadata:
      labels: {app: checkout}
    spec:
      containers:
        - name: app
          image: example.com/checkout:1.5
          env:
            - {name: REGION, value: eu}
            - {name: CURRENCY, value: EUR}
          resources:
            requests: {cpu: 0.5, memory: 1024Mi}
---
apiVersion: v1
kind: Service
metadata:
  name: checkout
spec:
  selector: {app: checkout}
  ports:
    - port: 80
---
apiVersion: v1
kind: Secret
metadata:
  name: checkout
stringData:
  password: second-sample
