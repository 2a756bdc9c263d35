package differential

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/steady/steady/selector"
)

var (
	keys   = []string{"a", "in"}
	values = []string{"", "1", "2", "3", "x", "notin"}
)

// universe has a label set for each way in which selectors over keys and values can differ.
var universe = func() (all []labels.Set) {
	all = []labels.Set{{}}
	for _, key := range keys {
		for _, set := range all {
			for _, v := range slices.Concat(values, []string{"other", "0", "01", "02", "03", "4"}) {
				all = append(all, labels.Merge(set, labels.Set{key: v}))
			}
		}
	}
	return all
}()

func (r random) selectorText() string {
	terms := make([]string, r.IntN(4))
	for i := range terms {
		key, space := r.oneOf(keys...), r.oneOf("", "", " ", "\t")
		terms[i] = r.oneOf(
			r.oneOf("", "!")+space+key,
			key+space+r.oneOf("=", "==", "!=")+space+r.oneOf(values...),
			key+space+r.oneOf("<", ">")+r.oneOf("1", "2", "3"),
			key+r.oneOf(" in", " notin")+space+"("+r.oneOf(values...)+r.run(2, ",1", ", 2", ",x", ",")+")")
	}
	return strings.Join(terms, ",")
}

func requireSameMatches(t *testing.T, want labels.Selector, got selector.Selector, source any) {
	t.Helper()
	reread, err := labels.Parse(got.String())
	require.NoError(t, err, "%v is printed as %q", source, got)
	for _, set := range universe {
		if matches := want.Matches(set); matches != got.Matches(set) || matches != reread.Matches(set) {
			t.Fatalf("%q, printed as %q, on %v: apimachinery says %t", source, got, set, matches)
		}
	}
}

func TestSelectorText(t *testing.T) {
	repeat(t, func(r random) bool {
		text := r.selectorText()
		for range 2 {
			text = r.damage(text, ",", "(", ")", "!", "=", "<", " ", "\n", "-", "/", "in", "é", "9223372036854775808")
		}
		want, refusal := labels.Parse(text)
		got, err := selector.Parse(text)
		require.Equal(t, refusal == nil, err == nil, "%q: apimachinery says %v, Steady %v", text, refusal, err)
		if err == nil {
			requireSameMatches(t, want, got, text)
		}
		return err == nil
	})
}

func (r random) labelSelector() *metav1.LabelSelector {
	if r.IntN(50) == 0 {
		return nil
	}
	s := &metav1.LabelSelector{}
	if r.IntN(2) == 0 {
		s.MatchLabels = map[string]string{r.damage(r.oneOf(keys...), "/", "-"): r.damage(r.oneOf(values...), "/", "-")}
	}
	for range r.IntN(3) {
		requirement := metav1.LabelSelectorRequirement{
			Key:      r.damage(r.oneOf(keys...), "/", "-"),
			Operator: metav1.LabelSelectorOperator(r.oneOf("In", "In", "NotIn", "NotIn", "Exists", "DoesNotExist", "Gt", "in")),
		}
		for range r.IntN(3) {
			requirement.Values = append(requirement.Values, r.damage(r.oneOf(values...), "/", "-"))
		}
		s.MatchExpressions = append(s.MatchExpressions, requirement)
	}
	return s
}

func TestLabelSelectorsThatAreNilOrEmpty(t *testing.T) {
	for spec, matches := range map[*metav1.LabelSelector]bool{nil: false, {}: true} {
		got, err := selector.From(spec)
		require.NoError(t, err)
		require.Equal(t, matches, got.Matches(nil))
	}
	got, err := selector.From(metav1.LabelSelector{MatchLabels: selector.Labels{"a": "b"}})
	require.NoError(t, err)
	require.Equal(t, "a=b", got.String())
}

func TestLabelSelectors(t *testing.T) {
	repeat(t, func(r random) bool {
		spec := r.labelSelector()
		want, refusal := metav1.LabelSelectorAsSelector(spec)
		got, err := selector.From(spec)
		require.Equal(t, refusal == nil, err == nil, "%v: apimachinery says %v, Steady %v", spec, refusal, err)
		if err == nil {
			requireSameMatches(t, want, got, spec)
		}
		return err == nil
	})
}

func TestOverlapsAndSubsumes(t *testing.T) {
	repeat(t, func(r random) bool {
		textA, textB := r.selectorText(), r.selectorText()
		wantA, errA := labels.Parse(textA)
		wantB, errB := labels.Parse(textB)
		if errA != nil || errB != nil {
			return false
		}
		a, err := selector.Parse(textA)
		require.NoError(t, err)
		b, err := selector.Parse(textB)
		require.NoError(t, err)

		both := func(set labels.Set) bool { return wantA.Matches(set) && wantB.Matches(set) }
		witness, overlaps := a.Overlaps(b)
		require.Equal(t, slices.ContainsFunc(universe, both), overlaps, "%q overlaps %q", textA, textB)
		require.True(t, !overlaps || both(witness), "%v is no witness of %q and %q", witness, textA, textB)

		onlyB := func(set labels.Set) bool { return !wantA.Matches(set) && wantB.Matches(set) }
		require.Equal(t, !slices.ContainsFunc(universe, onlyB), a.Subsumes(b), "%q subsumes %q", textA, textB)
		return a.Subsumes(b)
	})
}
