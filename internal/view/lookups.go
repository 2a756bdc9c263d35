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
	plain  value.Kind // see [plainKind]
}

// field is like [schema.Type.Field]. goSlot is the Go field of that name, or nil.
func (l *lookups) field(t *schema.Type, name string, goSlot *value.Field) *schema.Field {
	if goSlot == nil {
		return t.Field(name)
	}
	return l.of(t, goSlot).found
}

func (l *lookups) of(t *schema.Type, goSlot *value.Field) *lookup {
	known := &l[goSlot.Serial%uint32(len(l))]
	if known.in != t || known.goSlot != goSlot {
		known.learn(t, goSlot)
	}
	return known
}

func (l *lookup) learn(t *schema.Type, goSlot *value.Field) {
	f := t.Field(goSlot.Name)
	*l = lookup{t, goSlot, f, plainKind(f)}
}
