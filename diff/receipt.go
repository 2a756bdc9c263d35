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

// Receipt records which object the server stored when a desired object was written. While it
// covers desired and live, skip the write, even if [Drift] reports a change: that change comes
// from admission, or from a field that the server drops, so writing again would not remove it.
//
// A Receipt is a comparable value of 32 bytes, and the zero Receipt covers nothing. It is an
// HMAC-SHA-256 under a key that each process draws at random, so printing it shows no secret,
// and another process cannot use it. Discard it after a while, such as an hour, since a webhook
// may be changed or removed.
type Receipt struct{ digest [sha256.Size]byte }

var receiptKey = []byte(rand.Text())

// NewReceipt records that writing desired led to stored. Pass the response to that write, or
// an object that has no drift. Never pass a later read: the receipt would hide any edit that
// somebody made in between. It is an error if an object is nil, or if the two are of different
// kinds. Like [Drift], a receipt reads the JSON of both, and disregards [normalize.GoFields].
func NewReceipt(desired, stored any, rules ...normalize.Rule) (Receipt, error) {
	return receiptFor(desired, stored, "stored", rules)
}

// Covers reports whether live has the UID that r was made for, and neither it nor
// desired has changed in meaning since. Pass the same rules as to [NewReceipt].
//
// These changes are still covered:
//   - an order or a spelling that means nothing, or a missing apiVersion, kind or managedFields;
//   - resourceVersion and the server's other bookkeeping;
//   - status, unless desired has one and the given CRD has no status subresource;
//   - an ignored value, or another value at a [normalize.Initial] path;
//   - a typed object in place of an unstructured one, if its Go type neither adds nor drops a field.
//
// These are not:
//   - live has lost an initial value, or desired has gained or lost one;
//   - desired now states a default where live has another value, such as one replica where an autoscaler has set nine;
//   - another manager has added a field, such as a Deployment's revision annotation.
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
