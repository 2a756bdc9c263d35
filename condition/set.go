package condition

import (
	"fmt"
	"slices"
	"strings"
	"time"
)

// maxDefinitions bounds the search for inherited reasons, which visits every
// need of every definition.
const maxDefinitions = 256

// Set is a checked list of definitions. It is immutable and safe for concurrent
// use. The zero Set, like a nil one, defines nothing.
type Set struct {
	definitions []definition
	types       map[string]int     // positions in definitions
	order       []int              // positions in definitions, each after its needs
	awaited     map[string]checkID // the check that each awaiting message names
	clock       func() time.Time
	ages        bool // some definition has StaleAfter
}

type checkID struct{ condition, check int }

// Define checks up to 256 definitions and returns them as a Set. It refuses
// names that Kubernetes would refuse, repeats, needs that are undefined or form
// a cycle, and any failure reason, a need's included, that is also the Reason or
// UnknownReason of a condition that could show it.
//
// A host can pass its own definitions together with all its plugins', to refuse
// a plugin whose type is taken: the one applied last would hide the other.
func Define(definitions ...Definition) (*Set, error) {
	if len(definitions) > maxDefinitions {
		return nil, fmt.Errorf("condition: %d definitions are more than the limit of %d", len(definitions), maxDefinitions)
	}
	s := &Set{types: map[string]int{}, awaited: map[string]checkID{}}
	// Each step relies on the one before having been done for all definitions.
	add := func(i int) *fieldError { return s.add(definitions[i]) }
	for _, step := range []func(int) *fieldError{add, s.resolveNeeds, s.followNeeds} {
		for i, d := range definitions {
			if err := step(i); err != nil {
				return nil, fmt.Errorf("condition: definitions[%d].%s (%.80q): %w", i, err.field, d.Type, err.cause)
			}
		}
	}
	return s, nil
}

// MustDefine is like [Define] but panics on an error. It is for package
// variables.
func MustDefine(definitions ...Definition) *Set {
	s, err := Define(definitions...)
	if err != nil {
		panic(err)
	}
	return s
}

// WithClock returns a copy of s that takes transition times, and the ages of
// results, from now. Nil means [time.Now].
// A reading that Kubernetes would refuse, such as the zero time, is
// stored as the Unix epoch.
func (s *Set) WithClock(now func() time.Time) *Set {
	c := s.orEmpty()
	c.clock = now
	return &c
}

func (s *Set) orEmpty() Set {
	if s == nil {
		return Set{}
	}
	return *s
}

func (s *Set) read() time.Time {
	if s.clock == nil {
		return time.Now()
	}
	return s.clock()
}

// now returns the time of a transition.
func (s *Set) now() time.Time {
	if t := asStored(s.read()); !t.IsZero() {
		return t
	}
	return time.Unix(0, 0).UTC()
}

func (s *Set) add(d Definition) *fieldError {
	def, err := compile(d)
	if err != nil {
		return err
	}
	if _, ok := s.types[d.Type]; ok {
		return &fieldError{"Type", fmt.Errorf("%q is defined twice", d.Type)}
	}
	i := len(s.definitions)
	s.types[d.Type] = i
	s.ages = s.ages || d.StaleAfter > 0
	for check, message := range def.awaiting {
		s.awaited[message] = checkID{i, check}
	}
	s.definitions = append(s.definitions, def)
	return nil
}

func (s *Set) resolveNeeds(i int) *fieldError {
	def := &s.definitions[i]
	for n, name := range def.Needs {
		need, ok := s.types[name]
		switch {
		case !ok:
			return &fieldError{fmt.Sprintf("Needs[%d]", n), fmt.Errorf("%.80q is not defined", name)}
		case slices.Contains(def.needs, need):
			return &fieldError{fmt.Sprintf("Needs[%d]", n), fmt.Errorf("%q is listed twice", name)}
		}
		def.needs = append(def.needs, need)
	}
	return nil
}

// followNeeds visits all that definition root depends on, to refuse cycles and
// clashes with inherited reasons, and to extend s.order.
func (s *Set) followNeeds(root int) *fieldError {
	finished := make([]bool, len(s.definitions))
	var visit func(i int, path []string) error
	visit = func(i int, path []string) error {
		def := &s.definitions[i]
		if finished[i] {
			return nil
		}
		if start := slices.Index(path, def.Type); start >= 0 {
			return fmt.Errorf("cycle: %s needs %s", strings.Join(path[start:], " needs "), def.Type)
		}
		for _, reason := range slices.Concat(def.Checks, def.Reasons) {
			if err := s.definitions[root].validateDistinct(reason); err != nil {
				return fmt.Errorf("inherited from %s, %w", def.Type, err)
			}
		}
		path = append(path, def.Type)
		for _, need := range def.needs {
			if err := visit(need, path); err != nil {
				return err
			}
		}
		finished[i] = true
		if !slices.Contains(s.order, i) {
			s.order = append(s.order, i)
		}
		return nil
	}
	if err := visit(root, nil); err != nil {
		return &fieldError{"Needs", err}
	}
	return nil
}

// findType locates a definition by name.
func (s *Set) findType(conditionType string) (int, error) {
	i, ok := s.types[conditionType]
	if !ok {
		types := make([]string, len(s.definitions))
		for i, def := range s.definitions {
			types[i] = def.Type
		}
		return 0, fmt.Errorf("condition: type %.80q is not defined; the types are %v", conditionType, types)
	}
	return i, nil
}

// find locates a check by name.
func (s *Set) find(conditionType, check string) (checkID, error) {
	i, err := s.findType(conditionType)
	if err != nil {
		return checkID{}, err
	}
	def := &s.definitions[i]
	c := slices.Index(def.Checks, check)
	if c < 0 {
		return checkID{}, fmt.Errorf("condition: %s has no check %.80q; its checks are %v", def.Type, check, def.Checks)
	}
	return checkID{i, c}, nil
}
