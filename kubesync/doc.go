// Package kubesync keeps the children of a Kubernetes object right, with one call from
// a controller-runtime reconciler.
//
// [Syncer.Sync] reads the children from the client's cache, lets package children decide what
// to do, and does it: it creates, writes, replaces and prunes, and says how healthy the children
// are. While nothing changes it sends no request. A write changes only what its report
// names, so it neither restarts pods for a reordered list nor undoes an autoscaler.
//
// It deletes only the kinds that [Options] lists, and only what the owner controls.
// No error, event or result shows a secret.
package kubesync
