// Package cmdline knows which words of a command line may trade places, without
// knowing the program. In
//
//	serve --port 80 --debug -v 2 --zone=b --zone=a file --force
//
// only `--port 80` and `--debug` may: `serve` is a subcommand, `-v` may be an alias
// of any other flag, the last `--zone` may win, and Go's flag stops reading at `file`.
package cmdline

import (
	"cmp"
	"slices"
	"strings"
)

// Arg is a flag with its value, or another word.
type Arg struct {
	Start, End int    // its words
	Name       string // of a flag that may move; otherwise empty
	bare       bool   // a flag with no value, which would take the next word for one
}

// Parse divides words into arguments.
func Parse(words []string) []Arg {
	args := make([]Arg, 0, len(words))
	i := 0
	for ; i < len(words) && isOperand(words[i]); i++ {
		args = append(args, Arg{Start: i, End: i + 1})
	}
	for i < len(words) && IsFlag(words[i]) {
		arg := Arg{Start: i, End: i + 1, Name: name(words[i]), bare: !strings.Contains(words[i], "=")}
		if arg.bare && mayBeValue(words, arg.End) {
			if !isOperand(words[arg.End]) {
				break // the dash in `--output -` is its value or a file, so both words stay
			}
			arg.End, arg.bare = arg.End+1, false
		}
		args, i = append(args, arg), arg.End
	}
	for ; i < len(words); i++ {
		args = append(args, Arg{Start: i, End: i + 1})
	}
	return args
}

// HasFlagsToMove reports whether any two arguments may trade places.
func HasFlagsToMove(words []string) bool {
	previous := ""
	for _, arg := range Parse(words) {
		if previous != "" && arg.Name != "" && arg.Name != previous {
			return true
		}
		previous = arg.Name
	}
	return false
}

// IsFlag reports whether a word starts with a dash and a letter, or with two dashes and a letter or digit.
func IsFlag(word string) bool {
	if rest, long := strings.CutPrefix(word, "--"); long {
		return rest != "" && (isLetter(rest[0]) || isDigit(rest[0]))
	}
	return len(word) > 1 && word[0] == '-' && isLetter(word[1])
}

// isOperand reports whether a word has no dash, or is a negative number.
func isOperand(word string) bool {
	return !strings.HasPrefix(word, "-") || len(word) > 1 && isDigit(word[1])
}

func mayBeValue(words []string, i int) bool {
	return i < len(words) && !IsFlag(words[i]) && words[i] != "--"
}

// name returns what all spellings of a flag share, or "" if it may be another flag in disguise.
func name(flag string) string {
	text, _, hasValue := strings.Cut(flag[1:], "=")
	text, long := strings.CutPrefix(text, "-")
	// A short flag may have its value attached, as in -p80 and -Xmx1g.
	short := !long && (len(text) == 1 || !hasValue && (text[0] < 'a' || !isLetter(text[1])))
	if short || strings.ContainsFunc(text, isForeign) {
		return ""
	}
	// Kubernetes' own programs read --log_dir as --log-dir.
	text = strings.ReplaceAll(text, "_", "-")
	for strings.HasPrefix(text, "no-") {
		text = text[len("no-"):]
	}
	return text
}

// isForeign holds for what no name has, such as the $ of a variable that is yet to be expanded.
func isForeign(r rune) bool {
	return r > 'z' || !isLetter(byte(r)) && !isDigit(byte(r)) && !strings.ContainsRune("-_./", r)
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// Sorted returns the positions of words in the one order that all equal command lines have.
//
// This is a stored format, through Hash: its result for given words never changes.
func Sorted(words []string) []int {
	return arrange(words, Parse(words), func(a, b Arg) int { return strings.Compare(a.Name, b.Name) })
}

// Like returns the positions of words in an order that means the same, and is
// otherwise that of model. Flags that model lacks come after those it has.
func Like(words, model []string) []int {
	starts := map[string][]int{}
	for _, arg := range Parse(model) {
		starts[arg.Name] = append(starts[arg.Name], arg.Start)
	}
	args, ranks := Parse(words), make([]int, len(words))
	for _, arg := range args {
		ranks[arg.Start] = len(model)
		if left := starts[arg.Name]; len(left) > 0 {
			ranks[arg.Start], starts[arg.Name] = left[0], left[1:]
		}
	}
	return arrange(words, args, func(a, b Arg) int { return cmp.Compare(ranks[a.Start], ranks[b.Start]) })
}

// arrange sorts each run of flags that may move. The order must keep repeats as they are.
func arrange(words []string, args []Arg, order func(a, b Arg) int) []int {
	positions := make([]int, 0, len(words))
	for len(args) > 0 {
		n := slices.IndexFunc(args, func(arg Arg) bool { return arg.Name == "" })
		if n < 0 {
			n = len(args)
		}
		run := args[:max(n, 1)]
		next := run[len(run)-1].End
		slices.SortStableFunc(run, order)
		if n > 0 && mayBeValue(words, next) {
			endWithValue(run)
		}
		for _, arg := range run {
			for i := arg.Start; i < arg.End; i++ {
				positions = append(positions, i)
			}
		}
		args = args[len(run):]
	}
	return positions
}

// endWithValue moves a flag that has a value to the end of a run, so that `--z --a=1 file`
// does not become `--a=1 --z file`. There is one, since the run was written that way.
func endWithValue(run []Arg) {
	passed := map[string]bool{}
	for i, arg := range slices.Backward(run) {
		if !arg.bare && !passed[arg.Name] {
			copy(run[i:], run[i+1:])
			run[len(run)-1] = arg
			return
		}
		passed[arg.Name] = true
	}
}
