package rule

import (
	"slices"
	"sync/atomic"

	"github.com/steady/steady/internal/path"
)

// State is how far each rule's path has matched at one place in a value. All
// paths advance together, so no number of ** steps causes backtracking.
// A State is immutable. It is nil where no rule can match any more.
type State struct {
	*automaton
	at      []int32 // ascending
	effect  Effect
	ahead   Flags
	waiting bool // some path has steps left
}

// automaton is a program with the first states that it has reached. A few paths have
// few states, which every pass would otherwise build again.
type automaton struct {
	program []instruction
	known   [24]atomic.Pointer[State]
}

func start(program []instruction) *State {
	if len(program) == 0 {
		return nil
	}
	var at []int32
	for i := range program {
		if i == 0 || program[i-1].effect != nil {
			at = enter(program, at, int32(i))
		}
	}
	return (&automaton{program: program}).state(at)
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

func (a *automaton) state(at []int32) *State {
	if len(at) == 0 {
		return nil
	}
	for i := range a.known {
		s := a.known[i].Load()
		if s == nil {
			s = a.newState(at)
			a.known[i].Store(s) // of two that race one is forgotten, and built again
			return s
		}
		if slices.Equal(s.at, at) {
			return s
		}
	}
	return a.newState(at)
}

func (a *automaton) newState(at []int32) *State {
	s := &State{automaton: a, at: slices.Clone(at)}
	for _, i := range at {
		if in := &a.program[i]; in.effect != nil {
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
	return s.state(next)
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
	return (&automaton{program: program}).state(s.at)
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
