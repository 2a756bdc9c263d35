// Package conditions checks package condition on the real types of Kubernetes
// and the Gateway API. It holds only tests.
package conditions
