package rollout

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// maxSharedPrefix bounds the depth of sortFrom, whatever the length of the names.
const maxSharedPrefix = 256

// A sortKey holds eight bytes of a target's name. Comparing these, and not the names, keeps the sort of a large
// fleet within the processor's cache.
type sortKey struct {
	chunk  uint64
	target *Target
}

func sortByName(targets []Target) []sortKey {
	keys := make([]sortKey, len(targets))
	for i := range targets {
		keys[i].target = &targets[i]
	}
	sortFrom(keys, 0)
	return keys
}

// sortFrom sorts keys whose names agree before offset.
func sortFrom(keys []sortKey, offset int) {
	exhausted := true
	for i := range keys {
		var chunk [8]byte
		if name := keys[i].target.Name; offset < len(name) {
			copy(chunk[:], name[offset:])
			exhausted = false
		}
		keys[i].chunk = binary.BigEndian.Uint64(chunk[:])
	}
	if exhausted || offset > maxSharedPrefix { // if exhausted, the names differ in trailing NUL bytes at most
		slices.SortFunc(keys, func(a, b sortKey) int { return cmp.Compare(a.target.Name, b.target.Name) })
		return
	}

	slices.SortFunc(keys, func(a, b sortKey) int { return cmp.Compare(a.chunk, b.chunk) })
	for len(keys) > 0 {
		n := 1
		for n < len(keys) && keys[n].chunk == keys[0].chunk {
			n++
		}
		if n > 1 {
			sortFrom(keys[:n], offset+8)
		}
		keys = keys[n:]
	}
}
