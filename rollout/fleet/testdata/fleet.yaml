# A canary, then the shops, then everyone.
defaultNamespace: shop
helm:
  chart: ./chart
  values:
    region: ${ .ClusterLabels.region }
    greeting: Grüß Gott
rolloutStrategy:
  maxUnavailable: 10%
  maxUnavailablePartitions: 0
  autoPartitionSize: "25%"
  autoPartitionThreshold: 100
  maxNew: 20
  partitions:
    - name: canary
      maxUnavailable: 1
      clusterName: edge-0
    - name: shops
      clusterGroup: shops
      clusterGroupSelector:
        matchExpressions:
          - key: region
            operator: In
            values: [eu, us]
      clusterSelector:
        matchLabels:
          ring: "1"
    - name: everyone
      clusterSelector: {}
targetCustomizations:
  - name: dev
    clusterSelector:
      matchLabels:
        env: dev
