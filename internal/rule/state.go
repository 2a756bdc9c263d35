package rule

import (
	"slices"

	"github.com/steady/steady/internal/path"
)

// State is how far each rule's path has matched at one place in a value. All
// paths advance together, so no number of ** steps causes backtracking.
// A State is immutable. It is nil where no rule can match any more.
type State struct {
	program []instruction
	at      []int32 // ascending
	effect  Effect
	ahead   Flags
	waiting bool  // some path has steps left
	seen    *seen // nil in a state that a [Rule] holds, which goroutines share
}

// seen has the first states that one operation has reached. A ** path comes to the same few again and again.
type seen [12]*State

// Remembering returns s for one goroutine, with which the states below it are built only once.
func (s *State) Remembering() *State {
	if !s.Waiting() {
		return s
	}
	own := *s
	own.seen = new(seen)
	return &own
}

// successor returns the state of s's program at other positions.
func (s *State) successor(at []int32) *State {
	if s.seen == nil || len(at) == 0 {
		return newState(s.program, at)
	}
	i := slices.IndexFunc(s.seen[:], func(known *State) bool { return known == nil || slices.Equal(known.at, at) })
	if i >= 0 && s.seen[i] != nil {
		return s.seen[i]
	}
	next := newState(s.program, at)
	if next.seen = s.seen; i >= 0 {
		s.seen[i] = next
	}
	return next
}

func start(program []instruction) *State {
	var at []int32
	for i := range program {
		if i == 0 || program[i-1].effect != nil {
			at = enter(program, at, int32(i))
		}
	}
	return newState(program, at)
}

// enter adds position i, and the one after it if ** can match nothing.
func enter(program []instruction, at []int32, i int32) []int32 {
	if len(at) == 0 || at[len(at)-1] < i {
		at = append(at, i)
	}
	if program[i].step.Kind == path.AnyDepth {
		return enter(program, at, i+1)
	}
	return at
}

func newState(program []instruction, at []int32) *State {
	if len(at) == 0 {
		return nil
	}
	s := &State{program: program, at: slices.Clone(at)}
	for _, i := range at {
		if in := &program[i]; in.effect != nil {
			s.effect.add(in.effect)
		} else {
			s.ahead |= in.ahead
			s.waiting = true
		}
	}
	return s
}

func (s *State) advance(matches func(*path.Step) bool) *State {
	var buf [16]int32
	next := buf[:0]
	for _, i := range s.at {
		switch in := &s.program[i]; {
		case in.effect != nil:
		case in.step.Kind == path.AnyDepth:
			next = enter(s.program, next, i)
		case matches(&in.step):
			next = enter(s.program, next, i+1)
		}
	}
	if slices.Equal(next, s.at) {
		return s
	}
	return s.successor(next)
}

// Member returns the state at a member, which rules may also know by an alias.
func (s *State) Member(name, alias string) *State {
	if !s.Waiting() {
		return nil
	}
	return s.advance(func(step *path.Step) bool {
		return step.Kind == path.Member && (step.Name.Matches(name) || alias != "" && step.Name.Matches(alias))
	})
}

// Item returns the state at a list item. meets tells whether the item meets a condition.
func (s *State) Item(index int, meets func(path.Key) bool) *State {
	if !s.Waiting() {
		return nil
	}
	return s.advance(func(step *path.Step) bool { return step.SelectsItem(index, meets) })
}

var noEffect Effect

// Effect returns what the rules say about this place. The caller must not modify it.
func (s *State) Effect() *Effect {
	if s == nil {
		return &noEffect
	}
	return &s.effect
}

// Ignoring is like [Rule.Ignoring], from this place down.
func (s *State) Ignoring(flags Flags) *State {
	if s == nil || (s.ahead|s.effect.Flags)&flags == 0 {
		return s
	}
	program := slices.Clone(s.program)
	for i := range program {
		switch in := &program[i]; {
		case in.ahead&flags != 0:
			in.ahead |= Ignore
		case in.effect != nil && in.effect.Flags&flags != 0:
			in.effect = &Effect{Flags: in.effect.Flags | Ignore}
		}
	}
	return newState(program, s.at)
}

// Waiting reports whether a rule may match below this place.
func (s *State) Waiting() bool { return s != nil && s.waiting }

// Ahead reports whether a rule with one of flags may match below this place.
func (s *State) Ahead(flags Flags) bool { return s != nil && s.ahead&flags != 0 }

// MayName reports whether a rule with one of flags may mean a part of a text at this place. A path that
// goes on into the text always may. One that only passes by, as **.password does, needs its last name in one of texts.
func (s *State) MayName(flags Flags, texts ...string) bool {
	if !s.Ahead(flags) {
		return false
	}
	return slices.ContainsFunc(s.at, func(i int32) bool {
		in := s.program[i]
		if in.ahead&flags == 0 {
			return false
		}
		afterAnyDepth := i > 0 && s.program[i-1].step.Kind == path.AnyDepth
		if in.step.Kind != path.AnyDepth && !afterAnyDepth {
			return true
		}
		var last path.Glob
		for ; s.program[i].effect == nil; i++ {
			if step := s.program[i].step; step.Kind == path.Member {
				last = step.Name
			}
		}
		return slices.ContainsFunc(texts, slices.Concat(path.Glob{""}, last, path.Glob{""}).Matches)
	})
}

// Equal reports whether the same rules apply at and below two places.
func (s *State) Equal(o *State) bool {
	return s == o || s != nil && o != nil && slices.Equal(s.at, o.at)
}

// Matched returns the labels of the rules that match this place.
func (s *State) Matched() []string {
	if s == nil {
		return nil
	}
	var labels []string
	for _, i := range s.at {
		if in := &s.program[i]; in.effect != nil {
			labels = append(labels, in.label)
		}
	}
	return labels
}
