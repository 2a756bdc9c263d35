package kubesync

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/steady/steady/condition"
	"github.com/steady/steady/diff"
)

// A Controller keeps the children and the status of each T right. T points to a Go type with status.conditions.
//
// It keeps the conditions Ready, Reconciling and Stalled, and observedGeneration, as kstatus reads them. Ready turns True
// only in a pass that succeeded, called Sync, and found every child as desired and Ready. Stalled is for a
// [reconcile.TerminalError], a child that has failed, and a refusal that trying again will not end. Whatever else
// keeps Ready from being True is Reconciling. If one of Conditions fails, Ready shows its reason and message,
// unless the pass has another error or a failed child to show.
//
// It patches the status, with whatever Reconcile has set in it, if its meaning has changed. A conflict is tried again, and is
// no error. A field that changes ten times a minute while the spec and the children do not is reported as a loop,
// and is then written at most every five seconds.
//
// It records an event when Ready changes its status or reason, logs each plan that writes, and counts in controller-runtime's
// metrics registry, by controller and kind: steady_writes_total, steady_restarts_total, steady_refusals_total
// and steady_write_loops_total.
type Controller[T client.Object] struct {
	Options                           // Reader, Indexer and Recorder default to the manager's
	Conditions []condition.Definition // beside Ready, Reconciling and Stalled; Ready needs each

	// Reconcile builds the children and calls [Pass.Sync]. It may set fields of owner's status. It is not called for
	// an owner that is being deleted. It must not update owner on the server, which would replace that status.
	Reconcile func(ctx context.Context, owner T, pass *Pass) error
}

// SetupWithManager adds the controller. Configure may add watches and options.
//
// It watches T, and each other kind from its first use as a child, an input or a pruned kind. Of such a kind it
// watches only the metadata if the manager's client is told not to cache it. A kind that has no Go type in the
// scheme is cached too, and has a second watch, on its metadata: only that shows what the client was told.
//
// It is an error if there is no Reconcile or no Manager, if the scheme lacks T, if T has
// no conditions in its status, or if one of Conditions is invalid or has the type of a built-in one.
func (c Controller[T]) SetupWithManager(mgr manager.Manager, configure ...func(*builder.Builder)) error {
	if isNil(mgr) {
		return errors.New("kubesync: the manager is nil")
	}
	if isNil(c.Reader) {
		c.Reader = mgr.GetAPIReader()
	}
	if isNil(c.Indexer) {
		c.Indexer = mgr.GetFieldIndexer()
	}
	r, err := c.reconciler(mgr.GetClient())
	if err != nil {
		return err
	}
	if isNil(c.Recorder) {
		if r.recorder, err = newRecorder(mgr, c.Manager); err != nil {
			return fmt.Errorf("kubesync: recording events: %w", err)
		}
	}
	// The garbage collector may remove the sign of orphan propagation before a pass has seen it.
	observe := predicate.NewPredicateFuncs(func(owner client.Object) bool {
		r.noteOrphaning(r.ownerKind.ref(owner), owner)
		return true
	})
	b := builder.ControllerManagedBy(mgr).For(r.ownerKind.empty(), builder.WithPredicates(observe))
	for _, f := range configure {
		f(b)
	}

	complete := make(chan struct{}) // a manager that is running starts the controller before Build returns
	defer close(complete)
	built, err := b.Build(reconcile.Func(func(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
		<-complete
		return r.Reconcile(ctx, request)
	}))
	if err != nil {
		return fmt.Errorf("kubesync: %w", err)
	}
	w := &watches{Syncer: r.Syncer, cache: mgr.GetCache(), handler: r.Handler(), controller: built}
	r.cacheFor, r.hasCache, r.name = w.cacheFor, true, cmp.Or(nameOf(built), r.name)
	return nil
}

// Reconciler is the same without a manager or watches, as for a test with the fake client.
func (c Controller[T]) Reconciler(cl client.Client) (reconcile.Reconciler, error) {
	r, err := c.reconciler(cl)
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (c Controller[T]) reconciler(cl client.Client) (*reconciler[T], error) {
	if c.Reconcile == nil {
		return nil, errors.New("kubesync: Controller.Reconcile is nil")
	}
	syncer, err := New(cl, c.Options)
	if err != nil {
		return nil, err
	}
	t := reflect.TypeFor[T]()
	if t.Kind() != reflect.Pointer {
		return nil, fmt.Errorf("kubesync: a Controller needs a pointer to a Go type, not a %v", t)
	}
	probe, _ := reflect.New(t.Elem()).Interface().(T)
	gvk, err := cl.GroupVersionKindFor(probe)
	if err != nil {
		return nil, fmt.Errorf("kubesync: the scheme lacks %v: %w", t, err)
	}
	conditions, err := defineConditions(c.Conditions)
	if err != nil {
		return nil, fmt.Errorf("kubesync: Controller.Conditions: %w", err)
	}
	if _, err := conditions.Reconcile(probe, func(*condition.Machine) error { return nil }, func() error { return nil }); err != nil {
		return nil, fmt.Errorf("kubesync: the conditions cannot be kept in the status of a %v: %w", t, err)
	}
	return &reconciler[T]{
		Syncer: syncer, name: strings.ToLower(gvk.Kind), ownerKind: syncer.kind(gvk), conditions: conditions, work: c.Reconcile,
		statusLoops: &diff.Watchdog{Limit: maxRepeats, Churn: maxRepeats, Window: repeatWindow},
	}, nil
}

// A Pass is one reconciliation of one owner. Report, Hold, Omit and SetMessage come from its Machine.
// It is not safe for concurrent use, and of no use once Reconcile has returned.
type Pass struct {
	*condition.Machine

	sync         func(ctx context.Context, desired []any) (Result, error)
	result       *Result // nil until Sync is called
	err          error   // of Sync
	isHeld       bool
	hasFailed    bool // it has ended with an error, or is stalled
	requeueAfter time.Duration
}

// Sync is [Syncer.Sync] for the pass's owner. Its error counts even if Reconcile does not return it.
// A second call is an error, since each would prune the other's children.
func (p *Pass) Sync(ctx context.Context, desired ...any) (Result, error) {
	switch {
	case p.sync == nil:
		return refuseAll(len(desired), errors.New("the Pass was not made by a Controller"))
	case p.result != nil:
		result, err := refuseAll(len(desired), errors.New("Pass.Sync was called twice: give one call all the children"))
		p.err = errors.Join(p.err, err)
		return result, err
	}
	result, err := p.sync(ctx, desired)
	p.result, p.err = &result, err
	p.RequeueAfter(result.RequeueAfter)
	return result, err
}

// RequeueAfter asks for another pass after d, if that is positive. The soonest wins. After
// an error other than a [reconcile.TerminalError], the controller's back-off decides instead.
func (p *Pass) RequeueAfter(d time.Duration) { p.requeueAfter = soonest(p.requeueAfter, d) }

// Hold marks the pass as paused, as [condition.Machine.Hold] does: observedGeneration stays. So do Ready, Reconciling
// and Stalled, unless the pass finds something wrong, or that it has ended. A held pass never turns Ready True.
func (p *Pass) Hold() {
	p.isHeld = true
	p.Machine.Hold()
}
