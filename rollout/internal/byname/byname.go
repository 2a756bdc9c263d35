// Package byname puts the targets of a rollout in order of name.
package byname

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/steady/steady/internal/printable"
)

// Rank returns the position of each target in order of name. An empty or repeated name is an error.
//
// For the names c, a, b that is 2, 0, 1. So a caller reads the targets as they lie in memory, which spares the cache.
func Rank[T any](targets []T, name func(*T) string) ([]int, error) {
	s := sorter{names: make([]string, len(targets)), spare: make([]key, len(targets))}
	keys := make([]key, len(targets))
	for i := range targets {
		if s.names[i] = name(&targets[i]); s.names[i] == "" {
			return nil, fmt.Errorf("targets[%d].Name: is empty", i)
		}
		keys[i].index = i
	}
	if err := s.sort(keys, 0); err != nil {
		return nil, err
	}
	ranks := make([]int, len(keys))
	for rank, k := range keys {
		ranks[k.index] = rank
	}
	return ranks, nil
}

// maxSharedPrefix bounds the depth of the sort, whatever the length of the names.
const maxSharedPrefix = 256

// A key holds eight bytes of a name. Sorting these, and not the names, keeps a large fleet within the processor's cache.
type key struct {
	chunk uint64
	index int
}

type sorter struct {
	names []string
	spare []key // room for sortChunks
}

// sort sorts keys whose names agree before offset.
func (s sorter) sort(keys []key, offset int) error {
	exhausted := true
	for i := range keys {
		var chunk [8]byte
		if name := s.names[keys[i].index]; offset < len(name) {
			copy(chunk[:], name[offset:])
			exhausted = false
		}
		keys[i].chunk = binary.BigEndian.Uint64(chunk[:])
	}
	if exhausted || offset > maxSharedPrefix { // if exhausted, the names differ in trailing NUL bytes at most
		return s.sortWhole(keys)
	}

	sortChunks(keys, s.spare[:len(keys)])
	for len(keys) > 0 {
		n := 1
		for n < len(keys) && keys[n].chunk == keys[0].chunk {
			n++
		}
		if n > 1 {
			if err := s.sort(keys[:n], offset+8); err != nil {
				return err
			}
		}
		keys = keys[n:]
	}
	return nil
}

// sortWhole compares whole names. No chunk tells equal ones apart, so every repeat ends up here.
func (s sorter) sortWhole(keys []key) error {
	slices.SortFunc(keys, func(a, b key) int { return strings.Compare(s.names[a.index], s.names[b.index]) })
	for i := 1; i < len(keys); i++ {
		if name := s.names[keys[i].index]; name == s.names[keys[i-1].index] {
			return fmt.Errorf("targets[%s].Name: is repeated", printable.Name(name))
		}
	}
	return nil
}
