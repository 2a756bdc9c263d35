package byname

import (
	"cmp"
	"slices"
)

// minRadix is the number of keys from which counting bytes beats comparing.
const minRadix = 48

// sortChunks sorts keys by chunk in linear time. That pays for unsorted fleets, as an informer's cache lists them.
// It overwrites spare, which has the same length.
func sortChunks(keys, spare []key) {
	if len(keys) < minRadix {
		slices.SortFunc(keys, func(a, b key) int { return cmp.Compare(a.chunk, b.chunk) })
		return
	}
	var varying uint64
	for _, k := range keys {
		varying |= k.chunk ^ keys[0].chunk
	}
	for shift := 0; shift < 64; shift += 8 {
		if byte(varying>>shift) == 0 {
			continue
		}
		var next [256]int // where the next key with that byte goes
		for _, k := range keys {
			next[byte(k.chunk>>shift)]++
		}
		start := 0
		for b, count := range next {
			next[b], start = start, start+count
		}
		for _, k := range keys {
			b := byte(k.chunk >> shift)
			spare[next[b]] = k
			next[b]++
		}
		copy(keys, spare)
	}
}
