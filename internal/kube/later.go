package kube

// later lists facts about canonical form that were learned after the first release.
func later() []func(*Table) {
	return []func(*Table){images, podDefaults, partialOrders, sets, dataSources}
}
