package rule

import (
	"iter"
	"slices"

	"github.com/steady/steady/internal/path"
)

// Paths yields each rule that has a path, as it was written, and the steps of that path.
func (r Rule) Paths() iter.Seq2[string, []path.Step] {
	return func(yield func(string, []path.Step) bool) {
		var steps []path.Step
		for _, in := range r.program {
			if in.effect == nil {
				steps = append(steps, in.step)
				continue
			}
			if !yield(in.label, steps) {
				return
			}
			steps = nil
		}
	}
}

// Without returns r less the rules that have one of flags.
func (r Rule) Without(flags Flags) Rule {
	r.program = slices.DeleteFunc(slices.Clone(r.program), func(in instruction) bool {
		return in.ahead&flags != 0 || in.effect != nil && in.effect.Flags&flags != 0
	})
	r.start = start(r.program)
	return r
}

// WithoutCRDs returns r as if no CRD had been given.
func (r Rule) WithoutCRDs() Rule {
	r.options.CRDs = nil
	return r
}
