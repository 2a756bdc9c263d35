// Package steady is the root of a library for people who write Kubernetes-style
// controllers. A controller should do nothing when nothing has changed, do the
// right thing when something has, and be able to say why.
//
// With controller-runtime, start at [github.com/steady/steady/kubesync]: one
// call creates, writes, replaces and prunes the children of an object. It is a
// module of its own, since it imports Kubernetes.
//
// This module does not. It understands typed objects, unstructured objects and
// decoded JSON alike, and adds no k8s.io module to a program's build. The root
// holds no code, and each package removes one mistake:
//
//   - [github.com/steady/steady/normalize]: order that means nothing restarts a service.
//   - [github.com/steady/steady/normalize/config]: so does order within a configuration file.
//   - [github.com/steady/steady/diff]: defaults and other writers cause endless writes, or a real change is missed.
//   - [github.com/steady/steady/diff/children]: the code that writes, replaces and prunes children deletes the wrong one.
//   - [github.com/steady/steady/diff/difftest]: a test fails on a difference that means nothing, or ignores one that matters.
//   - [github.com/steady/steady/condition]: a reason contradicts its status, or observedGeneration falls behind.
//   - [github.com/steady/steady/condition/health]: a parent says Ready while its children are not.
//   - [github.com/steady/steady/condition/plugin]: a check script that passes masks one that fails.
//   - [github.com/steady/steady/rollout]: one offline target stops a fleet, and nothing says why.
//   - [github.com/steady/steady/rollout/fleet]: Rancher Fleet holds a cluster back, and does not say by which limit.
//   - [github.com/steady/steady/selector]: an immutable selector depends on something that changes.
package steady
