# The lists whose order means nothing, as the judge sees it. Every other order matters. This is model-labelled,
# and is kept apart from Steady's table on purpose: a list that only one of the two calls order-free fails the tests.
# Each entry is the end of a path that starts with the kind, and that leaves out the items of lists.
# [place.isOrderFree] has the lists whose order matters only sometimes.
metadata: [finalizers, ownerReferences]
selectors: [matchExpressions, matchFields, matchLabelExpressions, values, nodeSelectorTerms, matchLabelKeys, mismatchLabelKeys, namespaces,
  requiredDuringSchedulingIgnoredDuringExecution, preferredDuringSchedulingIgnoredDuringExecution]
pods: [volumes, volumeMounts, volumeDevices, ports, imagePullSecrets, readinessGates, schedulingGates, resourceClaims, resources.claims,
  topologySpreadConstraints, resizePolicy, supplementalGroups, capabilities.add, capabilities.drop, onPodConditions]
network: [externalIPs, loadBalancerSourceRanges, subsets, addresses, notReadyAddresses, endpoints, forZones, forNodes, tls.hosts,
  policyTypes, ingress, egress, ingress.from, egress.to, ipBlock.except]
access: [Role.rules, ClusterRole.rules, webhooks.rules, FlowSchema.spec.rules, resourceRules, excludeResourceRules, nonResourceRules,
  subjects, verbs, operations, apiGroups, apiVersions, resources, resourceNames, nonResourceURLs, clusterRoleSelectors,
  ServiceAccount.secrets, usages, CertificateSigningRequest.spec.groups]
admission: [ValidatingWebhookConfiguration.webhooks, matchConditions, auditAnnotations, validationActions]
storage: [accessModes, allowedTopologies, volumeLifecycleModes, tokenRequests, drivers, topologyKeys]
cluster: [taints, scopes, metrics, policies, shortNames, categories, selectableFields, required, enum]
widgets: [Widget.spec.zones, Widget.spec.methods, Widget.spec.listeners, listeners.hosts, reasons]
