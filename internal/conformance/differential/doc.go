// Package differential checks Steady against k8s.io/apimachinery on seeded
// random inputs. It holds only tests, and needs no server.
package differential
