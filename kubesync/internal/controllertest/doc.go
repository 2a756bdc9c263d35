// Package controllertest tests kubesync.Controller on a real manager and API server.
package controllertest
