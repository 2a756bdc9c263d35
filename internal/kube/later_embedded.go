package kube

import "github.com/steady/steady/internal/schema"

// EmbeddedMetadata returns a new description of the metadata of a resource within a custom resource. The server
// passes that through an ObjectMeta, which loses what is empty or unknown, but keeps no records of its own there.
func EmbeddedMetadata() *schema.Type {
	t := clone(Current().byName["meta/v1.ObjectMeta"])
	t.Closed = true
	for _, f := range t.Fields {
		f.Flags &^= schema.Bookkeeping | schema.ReadOnly | schema.FromRequest
	}
	return t
}
