package condition

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/steady/steady/internal/path"
	"github.com/steady/steady/internal/value"
)

// generation returns metadata.generation, or zero if there is none.
func (d *document) generation() (int64, error) {
	metadata, ok := d.root.Member("metadata")
	if !ok { // ObjectMeta may lack its usual tag, or be in a struct that marshals itself.
		if o, ok := d.source.(interface{ GetGeneration() int64 }); ok {
			return max(o.GetGeneration(), 0), nil
		}
		metadata, _ = d.root.Member("ObjectMeta")
	}
	member, _ := metadata.Member("generation")
	n, ok := readGeneration(member.Value())
	if !ok {
		return 0, notAGeneration("metadata.generation", member)
	}
	return n, nil
}

// observedGeneration returns the holder's, or zero if it has none.
func (d *document) observedGeneration() (int64, error) {
	member, _ := d.holder.Member("observedGeneration")
	n, ok := readObserved(member)
	if !ok {
		return 0, notAGeneration(d.holder.place.Member("observedGeneration"), member)
	}
	return n, nil
}

func notAGeneration(place path.Place, r value.Ref) error {
	return fmt.Errorf("%v: want a whole number that is not negative, got the %v %.40q",
		place, r, r.Value().Text()+r.Value().Spelling())
}

// readGeneration takes null for zero.
func readGeneration(v value.Value) (int64, bool) {
	n, ok := v.Int()
	if !ok || n < 0 {
		return 0, v.Kind() == value.Null
	}
	return n, true
}

// readObserved reads an observedGeneration, which some kinds declare as a string.
func readObserved(r value.Ref) (int64, bool) {
	v := r.Value().Resolve()
	if v.Kind() != value.String {
		return readGeneration(v)
	}
	n, err := strconv.ParseUint(cmp.Or(v.Text(), "0"), 10, 63)
	if err != nil {
		return 0, false
	}
	return int64(n), true
}

// setObserved sets the observedGeneration of a status or a condition. One that is
// a string stays one, since its schema would refuse a number. Zero is left out of
// a map, as omitempty would.
func setObserved(object value.Ref, generation int64) error {
	old, _ := object.Member("observedGeneration")
	_, readable := readObserved(old)
	isString := old.Zero().Value().Kind() == value.String
	switch {
	case generation == 0:
		return setMember(object, "observedGeneration", nil)
	case isString && (readable || !object.IsMap()): // In a map, "abc" is damage, and says nothing of the schema.
		return setMember(object, "observedGeneration", strconv.FormatInt(generation, 10))
	}
	return setMember(object, "observedGeneration", generation)
}

// setObservedGeneration sets status.observedGeneration, if the type has it.
func (d *document) setObservedGeneration(generation int64) error {
	member, exists := d.holder.Member("observedGeneration")
	if n, ok := readObserved(member); !exists || ok && n == generation {
		return nil
	}
	if err := d.edit(toStatus, func(status value.Ref) error { return setObserved(status, generation) }); err != nil {
		return fmt.Errorf("status.%w", err)
	}
	return d.findList()
}
