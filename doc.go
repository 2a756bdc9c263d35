// Package steady is the root of a library for people who write Kubernetes-style
// controllers. A controller should do nothing when nothing has changed, do the
// right thing when something has, and be able to say why.
//
// The root holds no code. Each package removes one mistake:
//
//   - [github.com/steady/steady/normalize]: order that means nothing restarts a service.
//   - [github.com/steady/steady/diff]: defaults and other writers cause endless writes, or a real change is missed.
//   - [github.com/steady/steady/diff/children]: the code that writes, replaces and prunes children deletes the wrong one.
//   - [github.com/steady/steady/condition]: a reason contradicts its status, or observedGeneration falls behind.
//   - [github.com/steady/steady/condition/health]: a parent says Ready while its children are not.
//   - [github.com/steady/steady/rollout]: one offline target stops a fleet, and nothing says why.
//   - [github.com/steady/steady/selector]: an immutable selector depends on something that changes.
//
// Kubernetes is understood, not imported: typed objects, unstructured objects
// and decoded JSON all work, and no k8s.io module enters a program's build. The
// module github.com/steady/steady/kubesync joins them to controller-runtime.
package steady
