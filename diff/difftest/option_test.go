package difftest_test

import (
	"errors"
	"io"
	"math/rand/v2"
	"net/netip"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/steady/steady/diff"
	"github.com/steady/steady/diff/difftest"
	"github.com/steady/steady/normalize"
)

type Meta struct {
	Name string `json:"name"`
	UID  string `json:"uid,omitempty"`
}

type member struct {
	Meta
	Weight float64 `json:"weight,omitempty"`
}

type pool struct {
	*Meta
	Members []member       `json:"members,omitempty"`
	Tags    []string       `json:"tags,omitempty" steady:"unordered"`
	ByPort  map[int]string `json:"byPort,omitempty"`
	CPU     string         `json:"cpu,omitempty"`
	Address netip.Addr     `json:"address,omitzero"`
	Seen    time.Time      `json:"seen,omitzero"`
	Extra   any            `json:"extra,omitempty"`
}

// result is a struct that package diff cannot read as a whole.
type result struct {
	Pool  *pool
	Err   error
	inner pool
}

func members(names ...string) (all []member) {
	for _, name := range names {
		all = append(all, member{Meta: Meta{Name: name}})
	}
	return all
}

func secret(field, text string) object {
	return object{"apiVersion": "v1", "kind": "Secret", "metadata": object{"name": "s"}, field: object{"k": text}}
}

func TestOption(t *testing.T) {
	var (
		now      = time.Unix(1e9, 0)
		ab, ba   = members("a", "b"), members("b", "a")
		anyOrder = rules{normalize.AnyOrder()}
		open     = cmp.Options{cmp.AllowUnexported(result{}), cmpopts.EquateErrors()}
		byName   = cmpopts.SortSlices(func(a, b member) bool { return a.Name < b.Name })
		noTime   = cmpopts.IgnoreFields(pool{}, "Seen")
	)
	for name, c := range map[string]struct {
		x, y   any
		rules  rules
		others cmp.Option
		equal  bool
	}{
		"top level":           {ab, ba, anyOrder, nil, true},
		"without a rule":      {ab, ba, nil, nil, false},
		"real change":         {ab, members("b", "c"), anyOrder, nil, false},
		"typed and decoded":   {ab[0], object{"name": "a"}, nil, nil, true},
		"nil and empty":       {nil, list{}, nil, nil, true},
		"nil and something":   {nil, ab, nil, nil, false},
		"a null item counts":  {list{1}, list{1, nil}, nil, nil, false},
		"bytes":               {[]byte("ab"), []byte("ba"), anyOrder, nil, false},
		"malformed rule":      {ab, ba, rules{normalize.AnyOrder(), normalize.Ignore("[")}, nil, false},
		"built-in defaults":   {service(object{}), service(object{"type": "ClusterIP"}), nil, nil, true},
		"stringData is data":  {secret("stringData", "a"), secret("data", "YQ=="), nil, nil, true},
		"stringData changes":  {secret("stringData", "a"), secret("stringData", "b"), nil, nil, false},
		"path from the root":  {object{"a": object{"n": 1}}, object{"a": object{"n": 2}}, rules{normalize.Ignore("n")}, nil, false},
		"default is no blank": {pool{ByPort: map[int]string{}}, pool{ByPort: map[int]string{2: "b"}}, rules{normalize.Default("byPort", object{"1": "a"}), normalize.Ignore(`byPort["2"]`)}, nil, false},

		"inside a struct":        {result{Pool: &pool{Members: ab}, Err: io.EOF}, result{Pool: &pool{Members: ba}, Err: io.EOF}, rules{normalize.Unordered("Pool.members")}, open, true},
		"beside another error":   {result{Pool: &pool{Members: ab}, Err: io.EOF}, result{Pool: &pool{Members: ba}, Err: errors.New("EOF")}, anyOrder, open, false},
		"change inside a struct": {result{Pool: &pool{CPU: "1"}}, result{Pool: &pool{CPU: "2"}}, anyOrder, open, false},
		"unexported, opened":     {result{inner: pool{CPU: "1"}}, result{inner: pool{CPU: "1000m"}}, rules{normalize.Quantity("**.cpu")}, open, true},
		"unexported, changed":    {result{inner: pool{CPU: "1"}}, result{inner: pool{CPU: "2"}}, nil, open, false},
		"IgnoreUnexported":       {result{Err: io.EOF, inner: pool{CPU: "1"}}, result{}, rules{normalize.IgnoreUnexported()}, cmpopts.IgnoreFields(result{}, "Err"), true},
		"unexported, ignored":    {result{Pool: &pool{}, inner: pool{CPU: "1"}}, result{}, rules{normalize.IgnoreUnexported()}, nil, false},

		"EquateEmpty":           {pool{Members: []member{}, Tags: []string{"a", "b"}}, pool{Tags: []string{"b", "a"}}, nil, cmpopts.EquateEmpty(), true},
		"IgnoreFields":          {pool{Members: ab, Seen: now}, pool{Members: ba}, rules{normalize.Unordered("members")}, noTime, true},
		"IgnoreFields, tag":     {pool{Tags: []string{"a", "b"}, Seen: now}, pool{Tags: []string{"b", "a"}}, nil, noTime, true},
		"IgnoreFields, change":  {pool{Members: ab, Seen: now}, pool{Members: ba}, nil, noTime, false},
		"embedded field":        {pool{Meta: &Meta{UID: "1"}, Seen: now}, pool{Meta: &Meta{UID: "2"}}, rules{normalize.Ignore("uid")}, noTime, true},
		"embedded change":       {pool{Meta: &Meta{Name: "1"}, Seen: now}, pool{Meta: &Meta{Name: "2"}}, rules{normalize.Ignore("uid")}, noTime, false},
		"number key":            {pool{ByPort: map[int]string{1: "a", 2: "x"}}, pool{ByPort: map[int]string{2: "X"}}, rules{normalize.Ignore(`byPort["1"]`)}, cmp.FilterValues(func(a, b string) bool { return a+b == "xX" || a+b == "Xx" }, cmp.Ignore()), true},
		"ignored item":          {[]member{ab[0], {Weight: 1}}, []member{{Weight: 1.01}}, rules{normalize.Ignore("[name=a]")}, cmpopts.EquateApprox(0.1, 0), true},
		"SortSlices":            {ab, ba, anyOrder, byName, true},
		"SortSlices, change":    {ab, members("c", "a"), anyOrder, byName, false},
		"SortSlices, then rule": {[]member{{Meta{"a", "1"}, 0}, ab[1]}, ba, rules{normalize.Ignore("[*].uid")}, byName, true},
		"EquateApproxTime":      {pool{Members: ab, Seen: now}, pool{Members: ba, Seen: now.Add(1)}, anyOrder, cmpopts.EquateApproxTime(time.Second), true},
		"EquateComparable":      {pool{Address: netip.IPv6Loopback()}, pool{Address: netip.IPv4Unspecified()}, nil, nil, false},
		"a second Option":       {pool{Members: ab, CPU: "1"}, pool{Members: ba, CPU: "1000m"}, anyOrder, difftest.Option(normalize.Quantity("cpu")), true},
	} {
		t.Run(name, func(t *testing.T) {
			options := cmp.Options{difftest.Option(c.rules...), c.others, cmpopts.EquateComparable(netip.Addr{})}
			assert.Equal(t, c.equal, cmp.Equal(c.x, c.y, options))
			assert.Equal(t, c.equal, cmp.Equal(c.y, c.x, options), "the other way")
			assert.Equal(t, c.equal, cmp.Diff(c.x, c.y, options) == "")
		})
	}
}

func TestOptionCanBeFiltered(t *testing.T) {
	onlyA := cmp.FilterPath(func(p cmp.Path) bool { return p.Last().String() == `["a"]` }, difftest.Option(normalize.AnyOrder()))
	assert.True(t, cmp.Equal(object{"a": list{1, 2}}, object{"a": list{2, 1}}, onlyA))
	assert.False(t, cmp.Equal(object{"b": list{1, 2}}, object{"b": list{2, 1}}, onlyA))
}

func TestOptionAloneAgreesWithEqual(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var generate func(depth int) any
	generate = func(depth int) any {
		switch kind := random.IntN(3); {
		case depth == 0:
			return list{nil, 1, 1.0, "1", list{}, object{}}[random.IntN(6)]
		case kind == 0:
			return list{generate(depth - 1), generate(depth - 1)}[:random.IntN(3)]
		case kind == 1:
			return pool{Meta: &Meta{}, Extra: generate(depth - 1)}
		}
		return object{string(rune('a' + random.IntN(2))): generate(depth - 1)}
	}
	equal := 0
	for _, rule := range (rules{{}, normalize.AnyOrder(), normalize.Ignore("**.a"), normalize.Ignore("[0]"), normalize.Default("**.b", 1)}) {
		option := cmp.Options{difftest.Option(rule), cmpopts.EquateComparable(netip.Addr{})}
		for range 2000 {
			depth := 1 + random.IntN(2)
			x, y := generate(depth), generate(depth)
			want, err := diff.Equal(x, y, rule)
			require.NoError(t, err)
			require.Equal(t, want, cmp.Equal(x, y, option), "%#v\n%#v", x, y)
			if want {
				equal++
			}
		}
	}
	assert.Greater(t, equal, 200, "too few equal pairs to show anything")
}
