package owner

import (
	"sync"

	"github.com/steady/steady/internal/value"
)

// A typed object holds each entry's fields as JSON. A controller reads the same few on every pass,
// and the children of one controller mostly share theirs. They hold names and keys, but no values.
var parsed fieldsCache

// generationBytes bounds the JSON that one generation stands for. Decoded, it takes about ten times as much.
const generationBytes = 1 << 20

// fieldsCache remembers decoded field sets by their text. When the young generation is
// full it becomes the old one, so what is in use stays and the rest is forgotten.
type fieldsCache struct {
	mu         sync.Mutex
	young, old map[string]value.Value
	size       int // of young
}

// resolve is [value.Value.Resolve], but nobody may modify its result.
func (c *fieldsCache) resolve(fields value.Value) value.Value {
	text, ok := fields.MarshaledJSON()
	if !ok || len(text) > generationBytes/8 {
		return fields.Resolve()
	}
	c.mu.Lock()
	set, isYoung := c.young[string(text)]
	isOld := false
	if !isYoung {
		set, isOld = c.old[string(text)]
	}
	c.mu.Unlock()
	if isYoung {
		return set
	}
	if !isOld {
		set = fields.Resolve()
	}
	if set.Kind() == value.Object {
		c.add(string(text), set)
	}
	return set
}

func (c *fieldsCache) add(text string, set value.Value) {
	const overhead = 64 // so that many tiny sets are bounded too
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.young == nil || c.size+len(text) > generationBytes {
		c.young, c.old, c.size = map[string]value.Value{}, c.young, 0
	}
	c.young[text] = set
	c.size += len(text) + overhead
}
