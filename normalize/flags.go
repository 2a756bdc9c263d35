package normalize

import (
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
)

// Flags reads the lists at paths as command lines, in which flags of different
// names may trade places.
//
// One word after a flag that has no = is its value and moves with it, unless it
// starts with a dash that no digit follows. Repeats keep their order, and for
// that -name, --name and --no-name are one name. No flag moves past a short one
// such as -p, which may be its alias. Words before the first flag keep their
// places, as does all from -- or a later positional word on.
//
// It cannot know which flags are boolean, so it takes the file in `--force file`
// for a value. Write `--force=true file`, or `--force -- file`.
func Flags(paths ...string) Rule {
	return Rule(rule.At("Flags", rule.Effect{Order: schema.Ordered, CommandLine: true}, paths...))
}
