package diff

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/steady/steady/internal/rule"
	"github.com/steady/steady/internal/value"
	"github.com/steady/steady/internal/view"
	"github.com/steady/steady/normalize"
)

// Receipt records what the server made of a desired object. While it covers a
// desired and a live object, writing again would change nothing, whatever
// [Drift] says: the difference is the work of admission, or a field that the server drops.
//
// It is a comparable value of 32 bytes, and the zero Receipt covers nothing. It is
// a digest under a key that each process draws at random, so it shows no secret
// however it is printed, and is of no use to another process. Let it lapse after
// a while, since a webhook may be changed or removed.
type Receipt struct{ digest [sha256.Size]byte }

var receiptKey = []byte(rand.Text())

// NewReceipt records that writing desired led to stored. Stored is the response
// to that write, or a read that has no drift. It is never a later read, which could
// hold a rival's edit. A nil object, or two of different kinds, are an error.
// Like [Drift], a receipt disregards [normalize.GoFields].
func NewReceipt(desired, stored any, rules ...normalize.Rule) (Receipt, error) {
	return receiptFor(desired, stored, "stored", rules)
}

// Covers reports whether live is the object that r was made for, by its UID, and
// both it and desired mean what they did then. Pass the same rules as to [NewReceipt].
//
// The server's bookkeeping takes no part, nor does status unless a write sets it.
// A new value at a [normalize.Initial] path is covered, but the loss of one is not.
// Nor is a desired object that has begun to state a default where live has another value.
func (r Receipt) Covers(desired, live any, rules ...normalize.Rule) (bool, error) {
	now, err := receiptFor(desired, live, "live", rules)
	return err == nil && now == r, err
}

func receiptFor(desired, live any, liveName string, rules []normalize.Rule) (r Receipt, err error) {
	compiled, _ := normalize.Compile(rules...) // a malformed rule says so when it is used
	asSent := normalize.Rule(rule.Rule(compiled).AsJSON())
	err = withView([]normalize.Rule{asSent}, view.Comparing, func(v *view.View) error {
		want, have := value.Of(desired).Resolve(), value.Of(live).Resolve()
		root, err := v.SharedRoot(want, have)
		if err != nil {
			return err
		}
		if err := v.Err(view.Input{Name: "desired", Root: root.Holding(want)}, view.Input{Name: liveName, Root: root}); err != nil {
			return err
		}
		if want.Kind() != value.Object || have.Kind() != value.Object {
			return fmt.Errorf("a receipt needs two objects, but desired is %v and %s is %v", want.Kind(), liveName, have.Kind())
		}
		d, l := writable(root, want, have)

		mac := hmac.New(sha256.New, receiptKey)
		add := func(part []byte) {
			mac.Write(binary.AppendUvarint(nil, uint64(len(part))))
			mac.Write(part)
		}
		add([]byte(have.Get("metadata", "uid").Text()))
		initial := initialValues(v, d, l)
		d, l = d.IgnoringInitial(), l.IgnoringInitial()
		add(v.Encode(d))
		add(v.Encode(l))
		for _, place := range slices.Sorted(slices.Values(append(initial, resets(v, d, l)...))) {
			add([]byte(place))
		}
		mac.Sum(r.digest[:0])
		return v.Err(view.Input{Name: "desired", Root: d}, view.Input{Name: liveName, Root: l})
	})
	if err != nil {
		return Receipt{}, err
	}
	return r, nil
}

// writable returns both objects without the members that writing desired does not set:
// status, as a rule, and apiVersion and kind, which typed objects often lack.
func writable(root view.Node, desired, live value.Value) (d, l view.Node) {
	want, have := desired.Members(nil), live.Members(nil)
	only := func(object value.Value, members value.Members) view.Node {
		return root.Holding(object.WithMembers(slices.DeleteFunc(slices.Clone(members), func(m value.Member) bool {
			return root.Type.IgnoresWriteOf(value.Member{Name: m.Name, Value: want.Get(m.Name)}, have)
		})))
	}
	return only(desired, want), only(live, have)
}
