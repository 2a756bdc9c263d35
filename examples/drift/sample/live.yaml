# What a Kubernetes 1.34 server holds, from kubectl get -o yaml --show-managed-fields.
apiVersion: v1
items:
- apiVersion: apps/v1
  kind: Deployment
  metadata:
    creationTimestamp: "2026-12-25T07:20:15Z"
    generation: 3
    managedFields:
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:selector: {}
          f:template:
            f:metadata:
              f:labels:
                f:app: {}
            f:spec:
              f:containers:
                k:{"name":"app"}:
                  .: {}
                  f:env:
                    k:{"name":"CURRENCY"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"DEBUG"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                    k:{"name":"REGION"}:
                      .: {}
                      f:name: {}
                      f:value: {}
                  f:image: {}
                  f:name: {}
                  f:resources:
                    f:requests:
                      f:cpu: {}
                      f:memory: {}
      manager: shop-operator
      operation: Apply
      time: "2026-12-25T07:20:15Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:replicas: {}
      manager: autoscaler
      operation: Update
      time: "2026-12-25T07:20:15Z"
    - apiVersion: apps/v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:template:
            f:spec:
              f:containers:
                k:{"name":"proxy"}:
                  .: {}
                  f:image: {}
                  f:imagePullPolicy: {}
                  f:name: {}
                  f:resources: {}
                  f:terminationMessagePath: {}
                  f:terminationMessagePolicy: {}
      manager: mesh
      operation: Update
      time: "2026-12-25T07:20:16Z"
    name: checkout
    namespace: shop
    resourceVersion: "204"
    uid: 46322e65-d142-4beb-a8ca-62b55e5a6fe0
  spec:
    progressDeadlineSeconds: 600
    replicas: 6
    revisionHistoryLimit: 10
    selector:
      matchLabels:
        app: checkout
    strategy:
      rollingUpdate:
        maxSurge: 25%
        maxUnavailable: 25%
      type: RollingUpdate
    template:
      metadata:
        labels:
          app: checkout
      spec:
        containers:
        - env:
          - name: DEBUG
            value: "1"
          - name: CURRENCY
            value: EUR
          - name: REGION
            value: eu
          image: example.com/checkout:1.4
          imagePullPolicy: IfNotPresent
          name: app
          resources:
            requests:
              cpu: 500m
              memory: 1Gi
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        - image: example.com/proxy:2
          imagePullPolicy: IfNotPresent
          name: proxy
          resources: {}
          terminationMessagePath: /dev/termination-log
          terminationMessagePolicy: File
        dnsPolicy: ClusterFirst
        restartPolicy: Always
        schedulerName: default-scheduler
        securityContext: {}
        terminationGracePeriodSeconds: 30
  status: {}
- apiVersion: v1
  kind: Service
  metadata:
    creationTimestamp: "2026-12-25T07:20:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:spec:
          f:ports:
            k:{"port":80,"protocol":"TCP"}:
              .: {}
              f:port: {}
          f:selector: {}
      manager: shop-operator
      operation: Apply
      time: "2026-12-25T07:20:15Z"
    name: checkout
    namespace: shop
    resourceVersion: "201"
    uid: 893dd819-c492-47dd-967d-ee0dc7cc51ff
  spec:
    clusterIP: 10.0.170.171
    clusterIPs:
    - 10.0.170.171
    internalTrafficPolicy: Cluster
    ipFamilies:
    - IPv4
    ipFamilyPolicy: SingleStack
    ports:
    - port: 80
      protocol: TCP
      targetPort: 80
    selector:
      app: checkout
    sessionAffinity: None
    type: ClusterIP
  status:
    loadBalancer: {}
- apiVersion: v1
  data:
    password: Zmlyc3Qtc2FtcGxl
  kind: Secret
  metadata:
    creationTimestamp: "2026-12-25T07:20:15Z"
    managedFields:
    - apiVersion: v1
      fieldsType: FieldsV1
      fieldsV1:
        f:stringData:
          f:password: {}
      manager: shop-operator
      operation: Apply
      time: "2026-12-25T07:20:15Z"
    name: checkout
    namespace: shop
    resourceVersion: "202"
    uid: a5a7d2ad-6a90-40c5-9aa6-3248a182be0f
  type: Opaque
kind: List
metadata:
  resourceVersion: ""
