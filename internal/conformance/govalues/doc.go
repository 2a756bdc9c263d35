// Package govalues tests normalize.GoFields and package difftest with the real types of Kubernetes, protobuf and Gomega.
package govalues
