package view

import (
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// lookups remembers how schemas describe Go fields, which spares hashing their names again for every object.
type lookups [512]lookup

type lookup struct {
	in     *schema.Type
	goSlot *value.Field
	found  *schema.Field
}

// field is like [schema.Type.Field]. goSlot is the Go field of that name, or nil.
func (l *lookups) field(t *schema.Type, name string, goSlot *value.Field) *schema.Field {
	if goSlot == nil {
		return t.Field(name)
	}
	known := &l[goSlot.Serial%uint32(len(l))]
	if known.in != t || known.goSlot != goSlot {
		*known = lookup{t, goSlot, t.Field(name)}
	}
	return known.found
}
