package selector

import "slices"

// Overlaps reports whether some valid labels match both selectors, and returns such labels as a witness.
// The witness has only the keys that must be present, and is nil only if ok is false.
func (s Selector) Overlaps(o Selector) (witness Labels, ok bool) {
	both := Selector{terms: slices.Concat(s.terms, o.terms), set: s.set && o.set}
	domains, ok := both.domains()
	if !ok {
		return nil, false
	}
	witness = Labels{}
	for key, d := range domains {
		if !d.absent {
			witness[key], _ = d.first()
		}
	}
	return witness, true
}

// Subsumes reports whether s matches all valid labels that o matches.
func (s Selector) Subsumes(o Selector) bool {
	narrow, ok := o.domains()
	if !ok {
		return true
	}
	wide, ok := s.domains()
	if !ok {
		return false
	}
	// Keys are constrained independently, so the question can be asked of each alone.
	free := newDomain()
	for key, w := range wide {
		n, constrained := narrow[key]
		if !constrained {
			n = free
		}
		if !w.includes(n) {
			return false
		}
	}
	return true
}

// Equal reports whether the two selectors match the same valid labels, however they are spelled.
func (s Selector) Equal(o Selector) bool { return s.Subsumes(o) && o.Subsumes(s) }

// domains returns what s allows for each key that it names, or false if it matches nothing.
func (s Selector) domains() (map[string]*domain, bool) {
	domains := make(map[string]*domain, len(s.terms))
	for i := range s.terms {
		t := &s.terms[i]
		if domains[t.key] == nil {
			domains[t.key] = newDomain()
		}
		domains[t.key].restrict(t)
	}
	for _, d := range domains {
		d.except = sortedSet(d.except)
		if _, ok := d.first(); !ok && !d.absent {
			return nil, false
		}
	}
	return domains, s.set
}
