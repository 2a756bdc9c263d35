// Package kubesync keeps the children and the status of a Kubernetes object right, with controller-runtime.
//
// A [Controller] is a whole operator: give it a function that builds the children, and it watches them, writes them,
// and keeps the owner's Ready condition. A [Syncer] is the part that handles the children, for a reconciler of your own.
//
// [Syncer.Sync] reads the children from the cache, lets package children decide what to do, and does it: it creates,
// writes, replaces and prunes, and says how healthy the children are. While nothing changes it sends no request.
// A write changes only what its report names, so it neither restarts pods for a reordered list nor undoes an autoscaler.
//
// It deletes only the kinds that [Options] lists, only what the owner controls, and only once nothing uses it.
// No error, event or result shows a secret.
package kubesync
