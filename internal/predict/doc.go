// Package predict works out what an object would be after a write, without a server. [Write] is its one entry point.
//
// The order of the steps matters: a zero that is folded away before the merge would no longer be stated.
//
//  1. Prepare. The kind's strategy turns both objects into their stored form (write.go).
//  2. Merge the values as they are written. What desired has wins: whole if it is atomic, and else member by
//     member (object.go, member.go) or item by item (list.go). Package owner says whose the rest is.
//  3. Prune what only live has, as far as it is the writer's alone (prune.go).
//  4. Restore live's own data wherever the meaning has stayed. Only here does package view apply defaults and
//     order, so "removed, and was the default" is told from "removed, and so reverts".
//  5. Let the strategy correct the result (internal/kube/strategy_<kind>.go).
//
// The result is what an update sends. What an apply sends is derived from it (body.go), and so are the places
// where sending desired itself would do more (deviation.go).
//
// For example, the manager shop has applied a Deployment, an autoscaler has scaled it, and shop now drops B:
//
//	desired  {env: [C, A]}
//	live     {env: [A, B, C], replicas: 9, dnsPolicy: ClusterFirst}
//	result   {env: [A, C],    replicas: 9, dnsPolicy: ClusterFirst}
//
// B was shop's alone, and is pruned. The count is another manager's, which earns a note. Nobody needs to ask whose
// dnsPolicy is, since it is the default. The variables keep live's order, since theirs means nothing.
package predict
