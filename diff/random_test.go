package diff_test

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"slices"
	"time"
)

// random makes values from so few parts that rules match and values collide.
type random struct{ *rand.Rand }

func seeded(seed int) random { return random{rand.New(rand.NewPCG(uint64(seed), 0))} }

func pick[T any](r random, from ...T) T { return from[r.IntN(len(from))] }

func (r random) name() string { return pick(r, "a", "b", "c") }

func (r random) scalar() any {
	return pick[any](r, nil, true, false, "", "1", "x", "é\n\"", 0, 1, 1.0, int64(1), uint8(1), json.Number("1.0"), json.Number("10e-1"),
		0.1, float32(0.1), 1e21, int64(1<<53+1), float64(1<<53), uint64(math.MaxUint64), math.Copysign(0, -1))
}

func (r random) tree(depth int) any {
	switch n := r.IntN(4); {
	case depth == 0 || r.IntN(5) == 0:
		return r.scalar()
	case r.IntN(2) == 0:
		list := make([]any, n)
		for i := range list {
			list[i] = r.tree(depth - 1)
		}
		return list
	default:
		members := object{}
		for range n {
			members[r.name()] = r.tree(depth - 1)
		}
		return members
	}
}

func (r random) rules() plainRules {
	rules := make(plainRules, r.IntN(4))
	for i := range rules {
		rules[i].name = pick(r, "AnyOrder", "AnyOrder", "Unordered", "Keyed", "Ordered", "Ignore", "Default", "Secret")
		for range 1 + r.IntN(3) {
			rules[i].steps = append(rules[i].steps, pick(r, r.name(), r.name(), "*", "[*]", "**", "**"))
		}
	}
	return rules
}

// variant returns a copy of decoded JSON in which about one value in odds is changed, perhaps without effect.
func (r random) variant(x any, odds int) any {
	if r.IntN(odds) == 0 {
		return r.tree(1)
	}
	switch x := x.(type) {
	case []any:
		list := make([]any, len(x))
		for i := range list {
			list[i] = r.variant(x[i], odds)
		}
		if r.IntN(odds) < 4 {
			r.Shuffle(len(list), reflect.Swapper(list))
		}
		if len(list) > 0 && r.IntN(odds) == 0 {
			list = pick(r, list[1:], append(list, r.variant(list[0], odds)))
		}
		return list
	case object:
		members := object{}
		for _, name := range slices.Sorted(maps.Keys(x)) {
			if r.IntN(odds) > 0 {
				members[name] = r.variant(x[name], odds)
			}
		}
		if name := r.name(); members[name] == nil && r.IntN(odds) < 4 {
			members[name] = pick[any](r, nil, []any{}, []string(nil), plainDefault)
		}
		return members
	}
	return x
}

// zoo has a field for each way in which encoding/json reads a struct.
type zoo struct {
	Promoted
	*Optional
	A        []zoo           `json:"a"`
	B        *zoo            `json:"b,omitempty"`
	C        any             `json:"c"`
	Hidden   string          `json:"-"`
	Quoted   int             `json:"quoted,string"`
	Flag     *bool           `json:"flag,omitempty"`
	Small    float32         `json:"small,omitempty"`
	Pair     [2]int8         `json:"pair"`
	Bytes    []byte          `json:"bytes,omitempty"`
	ByNumber []map[int]uint  `json:"byNumber,omitempty"`
	Raw      json.RawMessage `json:"raw,omitempty"`
	Time     time.Time       `json:"time,omitzero"`
	Address  netip.Addr      `json:"address"`
	Untagged string
}

type Promoted struct {
	Names    []string `json:"names,omitempty"`
	Untagged int      // loses to zoo's
}

type Optional struct {
	Count int `json:"count"`
}

// fill sets about one field in odds.
func (r random) fill(v reflect.Value, depth, odds int) {
	switch v.Interface().(type) {
	case time.Time:
		v.Set(reflect.ValueOf(time.Unix(r.Int64N(2), 0).UTC()))
		return
	case netip.Addr:
		v.Set(reflect.ValueOf(netip.MustParseAddr(pick(r, "::1", "10.0.0.1"))))
		return
	case json.RawMessage:
		v.SetBytes([]byte(pick(r, `null`, `[]`, `[2, 1]`, `[1,2.0]`, `{"b": [], "a": 1}`, `{"a":1}`)))
		return
	}
	switch n := r.IntN(3); v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			if depth > 0 && r.IntN(odds) == 0 {
				r.fill(v.Field(i), depth-1, odds)
			}
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		r.fill(v.Elem(), depth, odds)
	case reflect.Slice, reflect.Array:
		if v.Kind() == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), n, n))
		}
		for i := range v.Len() {
			r.fill(v.Index(i), depth, odds)
		}
	case reflect.Map:
		entry := reflect.New(v.Type().Elem()).Elem()
		r.fill(entry, depth, odds)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf(n), entry)
	case reflect.Interface:
		if x := r.tree(depth); x != nil {
			v.Set(reflect.ValueOf(x))
		}
	case reflect.String:
		v.SetString(r.name())
	case reflect.Bool:
		v.SetBool(n == 0)
	default:
		v.Set(reflect.ValueOf(float64(n) * 0.7).Convert(v.Type()))
	}
}
