// Package readiness tests condition/health against kstatus, kubectl and a real kube-controller-manager.
package readiness
