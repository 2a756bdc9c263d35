package normalize

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/steady/steady/internal/crd"
	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// Rule says something about what values mean. It is immutable and safe to
// share, and the zero Rule says nothing. A rule that is malformed is reported
// by the function that it is passed to; [Compile] checks rules on their own.
type Rule rule.Rule

// Format parses configuration text for [Text]. It returns the canonical text as
// a string, or else a tree that paths reach into. Package config has the common ones.
// A Format must be deterministic and safe for concurrent use.
//
// A tree stands for its canonical JSON, so the string "1" equals the number 1.
// If a whole document can be a string, return that in quotes.
type Format func(text string) (any, error)

// AnyOrder makes every list unordered that no rule or schema calls ordered.
// A container's args, for one, keep their order, as do the lists inside [Text].
func AnyOrder() Rule { return Rule(rule.Global(rule.Options{AnyOrder: true})) }

// Unordered makes the lists at paths multisets: order means nothing, but repeats count.
// With no path it has no effect.
func Unordered(paths ...string) Rule {
	return Rule(rule.At("Unordered", rule.Effect{Order: schema.Unordered}, paths...))
}

// Keyed makes the list at path unordered, and pairs its items by the fields
// called keys, so that a report says what changed within an item. A key may be
// a dotted path, such as "metadata.name".
func Keyed(path string, keys ...string) Rule {
	if len(keys) == 0 || slices.Contains(keys, "") {
		return Rule(rule.Failed("Keyed", fmt.Errorf("path %q needs the names of its key fields", path)))
	}
	return Rule(rule.At("Keyed", rule.Effect{Order: schema.Unordered, Keys: slices.Clone(keys)}, path))
}

// Ordered makes the order of the lists at paths count, whatever [AnyOrder], an
// earlier rule, a struct tag or the built-in knowledge says.
func Ordered(paths ...string) Rule {
	return Rule(rule.At("Ordered", rule.Effect{Order: schema.Ordered}, paths...))
}

// Flags reads the lists at paths as command lines, in which flags of different
// names may trade places.
//
// One word after a flag that has no = is its value and moves with it, unless it
// starts with a dash that no digit follows. Repeats keep their order, and for
// that -name, --name and --no-name are one name. No flag moves past a short one
// such as -p, which may be its alias. Words before the first flag keep their
// places, as does all from -- or a later positional word on.
//
// Spelling counts: --port=80 is not --port 80. Merge and ApplyBody keep live's order of the flags.
//
// It cannot know which flags are boolean, so it takes the file in `--force file` for a value, and
// the second word of `--out --debug` for a flag. Write `--force=true file` or `--force -- file`, and
// `--out=--debug`. Nor does it know two long names for one setting, a cluster of short flags such
// as -vq, or a program that acts on the order of its flags, such as find or java -jar.
func Flags(paths ...string) Rule {
	return Rule(rule.At("Flags", rule.Effect{Order: schema.Ordered, CommandLine: true}, paths...))
}

// Ignore leaves out the members and items at paths.
func Ignore(paths ...string) Rule {
	return Rule(rule.At("Ignore", rule.Effect{Flags: rule.Ignore}, paths...))
}

// Initial says that desired's value at paths counts only while live has none: a
// generated password, or a first count of replicas that an autoscaler takes over.
// Once live has a value there, Drift reports no change and a write keeps it.
//
// It has no effect on Equal, Diff and [Hash].
func Initial(paths ...string) Rule {
	return Rule(rule.At("Initial", rule.Effect{Flags: rule.Initial}, paths...))
}

// Default says that where the member at path is absent from its object, it means value.
// It does not make up an absent object, or a list item. The rule keeps a copy of value.
func Default(path string, value any) Rule {
	fallback, err := snapshot(value)
	if err != nil {
		return Rule(rule.Failed("Default", fmt.Errorf("the value for path %q: %w", path, err)))
	}
	return Rule(rule.At("Default", rule.Effect{Flags: rule.Default, Default: fallback, GoDefault: copyFields(value)}, path))
}

func snapshot(x any) (value.Value, error) {
	plain, err := value.Of(x).Plain()
	return value.Of(plain), err
}

// copyFields returns a copy of x with its unexported fields, or nil if that has a cycle.
func copyFields(x any) any {
	fields := value.GoFields.Of(x).Unlabeled()
	if !fields.Sound() {
		return nil
	}
	copied, err := value.BuildAs(value.GoFields, x, fields)
	if err != nil {
		return nil
	}
	return copied
}

// Exact makes absent, null, [] and {} all differ, at and below paths. It is for
// values such as Helm's, where null deletes a default and [] replaces it.
//
// A write counts only the differences that the live object can show, since
// wanting another would be drift for ever. So in Drift and Merge the rule has no
// effect on a built-in kind's own fields, on metadata, on a null that the given
// [CRD] does not allow, or on what a Go field leaves out. Without CRD, all of a custom resource
// counts as free-form JSON, so a null that the server prunes stays drift. An apply that takes the last
// member out of a free-form map leaves null there, and a second one makes it {}.
func Exact(paths ...string) Rule {
	return Rule(rule.At("Exact", rule.Effect{Flags: rule.Exact}, paths...))
}

// Quantity reads the values at paths as Kubernetes quantities: 1000m is 1.
// One that does not parse is compared as it is.
func Quantity(paths ...string) Rule {
	return Rule(rule.At("Quantity", rule.Effect{Flags: rule.Scalar, Scalar: schema.Quantity}, paths...))
}

// Duration reads the strings at paths as Go durations: 90s is 1m30s.
// One that does not parse is compared as it is.
func Duration(paths ...string) Rule {
	return Rule(rule.At("Duration", rule.Effect{Flags: rule.Scalar, Scalar: schema.Duration}, paths...))
}

// Text compares the string or bytes at path as what format makes of them. Text
// that does not parse is compared byte for byte, and a report carries a note.
// Inside a tree nothing is folded: null, absent and [] differ, and so do 1 and 1.0.
func Text(path string, format Format) Rule {
	if format == nil {
		return Rule(rule.Failed("Text", fmt.Errorf("path %q has a nil format", path)))
	}
	parse := rule.Format(format)
	return Rule(rule.At("Text", rule.Effect{Flags: rule.Text, Format: &parse}, path))
}

// Secret masks the values at and below paths in reports and errors. They are
// still compared, and member names are still shown. The data of a Kubernetes
// Secret needs no rule, if it has its Go type or its kind. The JSON of a Secret with no
// kind is known by stringData, or by type beside metadata; with neither it looks like a ConfigMap.
//
// An item whose key is secret is named by its index. A marshaler's whole output is masked if its Go
// value holds a field that is tagged secret. In Drift, a Go type in desired masks only what desired has.
//
// A path reaches into a [Text] only if the format returns a tree. The whole text is masked if a path leads
// into it and it does not parse, gives no tree, or has a YAML alias, a merge key, a repeated key or
// several documents. A path with ** leads into a text only if its last name occurs there.
func Secret(paths ...string) Rule {
	return Rule(rule.At("Secret", rule.Effect{Flags: rule.Secret}, paths...))
}

// Immutable marks changes at and below paths as ones that cannot be written in place.
// Whether the object may be replaced is for the report's remedy to say.
func Immutable(paths ...string) Rule {
	return Rule(rule.At("Immutable", rule.Effect{Flags: rule.Immutable}, paths...))
}

// CRD teaches what a CustomResourceDefinition says of its objects: list and map
// types, defaults, pruning, quantities, durations and rules such as `self == oldSelf`. The
// definition may be typed, unstructured or decoded JSON, and is read at once.
//
// The rule applies to objects of that group, kind and version. One that is typed
// and has no kind is recognised by the name of its Go type.
//
//   - An atomic list is ordered. So are keyed lists named containers, initContainers or
//     ephemeralContainers, and env is treated as in a pod.
//   - Where unknown fields are preserved, null and [] are values, as under [Exact].
//   - Under additionalProperties: true, the objects in the values lose their members, as on the server.
//   - A duration may also be whole numbers with units, such as 1d or 2 weeks. 1.5d, which
//     the server reads as five days, is compared as it is written.
//   - The storage version prunes too, and adds its defaults, unless there is a conversion webhook.
//   - A change is immutable if it is sure to break a rule with oldSelf. Steady reads self == oldSelf, the
//     same of a field (self.a.b, self.?a), has, !, &&, || and ?:. Any other part may be true. As on the server,
//     a rule runs only where both objects have a value, and sees no order in a set or a keyed list.
func CRD(definition any) Rule {
	read, err := crd.Read(value.Of(definition))
	if err != nil {
		return Rule(rule.Failed("CRD", err))
	}
	return Rule(rule.Global(rule.Options{CRDs: []*schema.CRD{read}}))
}

// OmitZero makes a member at paths count as absent while it is zero, as the JSON option omitzero
// does: false, 0, "", or a struct that is zero. A pointer to a zero is a value, and so is a list's item.
//
// It is for types that you cannot tag, such as those of a cloud SDK, whose unset enum is "".
// In Drift such a member then asks for nothing.
func OmitZero(paths ...string) Rule {
	return Rule(rule.At("OmitZero", rule.Effect{Flags: rule.OmitZero}, paths...))
}

// By compares each value of the Go type T as what f returns for it. A nil result leaves the value out.
// T may be an interface, and a type and a pointer to it stand for each other.
//
// Equal, Diff and the assertions follow the rule, and their reports show f's results. [Normalize] sorts by
// those, and returns the real values, but a zero where f returns nil, as under [Ignore].
// What is sent or stored refuses the rule, since decoded JSON has no T.
//
// The rules apply to the parts of f's result too, unless that replaces a string, a number or a time.
// Of two By rules that fit a value, the later goes first. If T is a pointer, f also gets the struct fields that are nil.
// It must be deterministic, and change nothing. A panic in f is an error.
func By[T any](f func(T) any) Rule {
	if f == nil {
		return Rule(rule.Failed("By", fmt.Errorf("the function for %v is nil", reflect.TypeFor[T]())))
	}
	apply := func(x any) any {
		held, _ := x.(T)
		return f(held)
	}
	return Rule(rule.Global(rule.Options{Projections: []rule.Projection{{Type: reflect.TypeFor[T](), Apply: apply}}}))
}

// IgnoreUnexported passes over unexported struct fields, and does not read them. In a comparison they still
// count in a struct that has a marshaler or no other fields, since all its values would be equal.
// Where JSON is read, as by [Hash] and Drift, unexported fields are an error without this rule.
func IgnoreUnexported() Rule { return Rule(rule.Global(rule.Options{IgnoreUnexported: true})) }

// AsJSON compares values by their JSON alone. Then `json:"-"` fields, the type in an interface, and
// what a marshaler leaves out do not count, and what JSON cannot hold is an error.
// Of AsJSON and [GoFields], the later wins.
func AsJSON() Rule { return Rule(rule.Global(rule.Options{AsJSON: true})) }

// GoFields makes a comparison as strict as the assertions of package difftest are. Beyond what
// diff.Equal reads anyway, these count:
//
//   - a key in decoded JSON whose value is null or an empty list, as in a merge patch;
//   - the type in an interface, even where the other side has decoded JSON there;
//   - the fields of a Kubernetes object that its JSON does not show.
//
// [Normalize] and [Canonical] then read Go fields too. [Hash] refuses the rule, since private
// names are no stored format, and Drift disregards it, since a write sends JSON.
func GoFields() Rule { return Rule(rule.Global(rule.Options{GoFields: true})) }

// Literal turns off the built-in knowledge of Kubernetes. Then defaults, the order of every list,
// and the server's records in metadata, such as uid and generation, all count. Secrets stay masked.
func Literal() Rule { return Rule(rule.Global(rule.Options{Literal: true})) }

// Compile checks rules and combines them into one, so that this is not done on
// every call. Where two rules disagree about a place, the later wins.
func Compile(rules ...Rule) (Rule, error) {
	var buf [4]rule.Rule
	each := buf[:0]
	for _, r := range rules {
		each = append(each, rule.Rule(r))
	}
	combined, err := rule.Combine(each)
	if err != nil {
		err = fmt.Errorf("normalize: %w", err)
	}
	return Rule(combined), err
}

// MustCompile is like [Compile] but panics on an error. It is for package-level variables.
func MustCompile(rules ...Rule) Rule {
	combined, err := Compile(rules...)
	if err != nil {
		panic(err)
	}
	return combined
}
