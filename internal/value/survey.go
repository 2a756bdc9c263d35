package value

import "reflect"

// A Survey says where values that are read by their fields are more than trees.
type Survey struct {
	// Shared has the structs that both values point to, such as a client or a logger. The survey reads none of them.
	Shared map[Address]bool
	// Tangled is set if a walk that follows every reference would not end in time: there is a
	// cycle, a great depth, or so much sharing that it would be many times the size of the values.
	Tangled bool
	// Sound is set if all but the shared structs is known to be readable.
	Sound bool
}

// growth is how many times its size a value may become when its shared parts are written out.
const growth = 4

// SurveyOf surveys one or two values. With exportedOnly it does not read the fields that IgnoreUnexported passes over.
func SurveyOf(a, b Value, exportedOnly bool) Survey {
	s := surveyor{Survey: Survey{Sound: true}, sides: map[reference]uint8{}}
	roots := []stop{{Value: a, side: 1, exported: exportedOnly}, {Value: b, side: 2, exported: exportedOnly}}
	if s.run(roots); s.repeats && !s.Tangled {
		const slack = 10_000
		s.sides, s.budget = nil, slack+growth*s.steps
		s.steps = 0
		s.run(roots)
	}
	return s.Survey
}

// A surveyor goes through both values one level of references at a time, so that it knows of a shared one before it follows it.
type surveyor struct {
	Survey
	sides   map[reference]uint8 // which values reach an address; nil in the second run, which follows repeats too
	repeats bool                // one value reaches some address twice
	steps   int
	budget  int // of the second run
	next    []stop
}

// A stop is a value that a reference leads to.
type stop struct {
	Value
	depth    int32
	side     uint8
	exported bool // see [SameExported]
}

func (s *surveyor) run(level []stop) {
	for level = append([]stop(nil), level...); len(level) > 0 && (s.sides != nil || !s.Tangled); {
		if s.sides != nil {
			level = s.register(level)
		}
		for _, here := range level {
			if !s.isShared(here.Value) && (s.sides != nil || !s.Tangled) {
				s.enter(here.rv, here.t, here)
				s.Tangled = s.Tangled || here.depth > MaxDepth/2 || s.sides == nil && s.steps > s.budget
			}
		}
		level, s.next = s.next, level[:0]
	}
}

// register notes the addresses of a level, and returns the stops that are new.
func (s *surveyor) register(level []stop) []stop {
	fresh := level[:0]
	for _, here := range level {
		address, _ := here.Address()
		if !address.IsReference() {
			fresh = append(fresh, here)
			continue
		}
		sides := s.sides[address.reference]
		if sides&here.side != 0 {
			s.repeats = true
			continue
		}
		fresh, s.sides[address.reference] = append(fresh, here), sides|here.side
		if sides != 0 && here.t.IsStruct() && here.rv.CanAddr() && here.rv.Type().Size() > 0 {
			if s.Shared == nil {
				s.Shared = map[Address]bool{}
			}
			s.Shared[address] = true
		}
	}
	return fresh
}

func (s *surveyor) isShared(v Value) bool {
	if s.Shared == nil {
		return false
	}
	address, _ := v.Address()
	return s.Shared[address]
}

// enter looks at the parts of rv, which is no pointer or interface.
func (s *surveyor) enter(rv reflect.Value, t *Type, in stop) {
	if in.depth++; t == nil || t.isFlat() {
		return
	}
	switch t.class {
	case structClass:
		s.Sound = s.Sound && t.tagErr == nil
		rv, in.exported = Value{rv, t}.unlockable().rv, in.exported && !t.marshals
		for i, slot := range t.slots {
			if !slot.skipped && !slot.t.isFlat() && (!slot.optional || !in.exported) {
				s.part(unlock(rv.Field(i)), slot.t, in)
			}
		}
	case sliceClass, arrayClass, anysClass:
		for i := range rv.Len() {
			s.part(rv.Index(i), t.elem, in)
		}
	case mapClass, treeClass:
		for iter := rv.MapRange(); iter.Next(); {
			s.part(iter.Value(), t.elem, in)
		}
	case unstructuredClass:
		s.part(rv.Field(0), t.slots[0].t, in)
	case marshalerClass:
		resolved := Value{rv, t}.Resolve()
		for _, m := range resolved.Members(nil) {
			s.reach(m.Value, in)
		}
		s.Sound = s.Sound && resolved.Err() == nil
	default:
		s.Sound = s.Sound && t != &errorType && at(rv, t, 0).Err() == nil
	}
}

func (s *surveyor) part(rv reflect.Value, t *Type, in stop) {
	s.steps++
	switch t.class {
	case pointerClass, interfaceClass, sliceClass, anysClass, mapClass, treeClass:
		s.reach(at(rv, t, 0), in)
	default:
		s.enter(rv, t, in)
	}
}

// reach puts off what a reference leads to until the next level.
func (s *surveyor) reach(v Value, in stop) {
	if v.t != nil && v.t.class != nilClass && (!v.t.isFlat() || v.t.IsStruct() && v.rv.CanAddr()) {
		in.Value = v
		s.next = append(s.next, in)
	}
}
