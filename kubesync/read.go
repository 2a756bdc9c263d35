package kubesync

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/steady/steady/condition/health"
	"github.com/steady/steady/diff/children"
)

// read gets the live children, and whatever else is marked as the owner's.
func (p *pass) read(ctx context.Context) {
	p.begin()
	for i := range p.children {
		if c := &p.children[i]; c.kind != nil {
			p.track(&c.object)
		}
	}
	listed := p.list(ctx)
	for i := range p.children {
		if c := &p.children[i]; !c.isOver {
			if err := p.readChild(ctx, c, listed[c.kind] && !p.isOutside(c.ref)); err != nil {
				p.failChild(c, c.step(), err)
			}
		}
	}
	p.readUncached(ctx)
}

func (p *pass) readChild(ctx context.Context, c *child, wasListed bool) error {
	if c.Optional && p.isUnserved(c.kind, c.patience()) {
		return errNotServed
	}
	if !wasListed {
		if err := p.fetch(ctx, &c.object); err != nil {
			return err
		}
	}
	if err := p.catchUp(ctx, &c.object); err != nil {
		return err
	}
	if c.kind.isCustom {
		c.definition = p.define(ctx, c.kind)
	}
	c.buildErr = p.build(c) // its marks may be due all the same
	return nil
}

// failChild is fail for a child whose kind may not be served.
func (p *pass) failChild(c *child, step children.Step, err error) {
	switch {
	case !isNotServed(err):
		p.fail(c, step, err)
	case p.desiresDefinitionOf(c.kind):
		p.postpone(c, step, delay{"the server does not serve its kind yet", soon})
	case c.Optional:
		step = c.step()
		step.Action, step.Why = children.Keep, "it is optional, and the server does not serve its kind"
		p.record(step)
		p.requeue(c.patience())
		c.conclude(health.Ready, "", "")
	default:
		p.fail(c, step, err)
	}
}

// fetch sets o.live from the cache. That is no copy, so nothing may modify it below its top level.
func (p *pass) fetch(ctx context.Context, o *object) error {
	live := o.kind.empty()
	err := p.fromCache(ctx, o.kind, func(ctx context.Context, cache client.Reader) error {
		return cache.Get(ctx, client.ObjectKey{Namespace: o.ref.Namespace, Name: o.ref.Name}, live, client.UnsafeDisableDeepCopy)
	})
	switch {
	case err == nil:
		o.kind.label(live)
		o.live = live
	case !apierrors.IsNotFound(err) || isNotServed(err):
		return failed("reading it", err, nil)
	}
	return nil
}

// maxLag is for how long a write waits for the cache to show the one before it.
const maxLag = 30 * time.Second

// catchUp rereads an object that the cache lacks though it exists, or has as it was before our last write.
func (p *pass) catchUp(ctx context.Context, o *object) error {
	switch {
	case o.live == nil && o.note.kind == nil:
		return nil
	case o.live == nil:
		return p.reread(ctx, o)
	case !o.isOutdated():
		o.note.kind = nil
		if o.note.whole != nil && versionOf(o.note.whole) == versionOf(o.live) {
			o.whole = o.note.whole
		}
		o.note.whole = o.whole
		return nil
	}
	if err := p.reread(ctx, o); err != nil {
		return err
	}
	if p.now.Sub(o.note.changed) >= maxLag {
		o.note.written, o.note.deleted = version{}, ""
		return nil
	}
	o.isBehind = true
	p.requeue(soon)
	if o.live != nil && o.isOutdated() { // the reader has a cache too
		return errBehind
	}
	return nil
}

var errBehind = delay{"the cache has not seen the last write yet", soon}

func (o *object) isOutdated() bool {
	cached := versionOf(o.live)
	return cached.uid != "" && (cached.uid == o.note.deleted && o.live.GetDeletionTimestamp() == nil || cached.isBefore(o.note.written))
}

// reread gets an object past the cache, with its managedFields and with the fields that a Go type lacks.
func (p *pass) reread(ctx context.Context, o *object) error {
	whole := o.kind.named(o.ref.Namespace, o.ref.Name)
	err := p.bounded(ctx, o.kind, func(ctx context.Context) error { return p.reader.Get(ctx, client.ObjectKeyFromObject(whole), whole) })
	switch {
	case apierrors.IsNotFound(err) && !isNotServed(err):
		whole = nil
	case err != nil:
		return failed("reading it", err, nil)
	}
	if whole == nil {
		o.note.absent = p.now
	}
	if err := o.set(whole); err != nil || p.planner == nil {
		return err
	}
	return p.planner.See(o.ref, o.stored())
}

// set records what the server holds, which is nil for nothing.
func (o *object) set(whole *unstructured.Unstructured) (err error) {
	o.live, o.whole, o.isVerified, o.note.kind = nil, whole, true, nil
	if whole != nil {
		o.note.kind = o.kind
		o.live, err = o.kind.asCached(whole)
	}
	return err
}

// other adds an object that is not desired.
func (p *pass) other(k *kind, ref children.Ref) *object {
	o := &object{ref: ref, kind: k}
	p.others[ref] = o
	p.track(o)
	return o
}

func (p *pass) fromCache(ctx context.Context, k *kind, read func(context.Context, client.Reader) error) error {
	return p.bounded(ctx, k, func(ctx context.Context) error {
		cache, err := p.cacheFor(ctx, k)
		if err != nil {
			return err
		}
		return read(ctx, cache)
	})
}

// firstRead bounds the first read of a kind. A cache that may not list the kind would wait for ever.
const firstRead = time.Minute

// bounded calls read, unless this pass has stopped, or has found that the kind cannot be read.
func (p *pass) bounded(ctx context.Context, k *kind, read func(context.Context) error) error {
	if err := p.stopped(ctx); err != nil {
		return err
	}
	if err := p.unreadable[k]; err != nil {
		return err
	}
	limited := ctx
	if !k.wasRead.Load() {
		var cancel context.CancelFunc
		limited, cancel = context.WithTimeout(ctx, firstRead)
		defer cancel()
	}
	err := read(limited)
	switch {
	case p.noteUnserved(k, err):
	case client.IgnoreNotFound(err) == nil:
		k.wasRead.Store(true)
	case k.isCustom && apierrors.IsServiceUnavailable(err): // an aggregated API may be down alone, and its server be a child
		err = &requestError{text: "the server of its API group is not available"}
		p.unreadable[k] = err
	case limited.Err() != nil && ctx.Err() == nil:
		err = &requestError{text: "no answer within a minute, as when RBAC does not let the cache list and watch the kind"}
		p.unreadable[k] = err
	}
	return err
}

// stopped returns why the pass sends no more requests, if it does not.
func (p *pass) stopped(ctx context.Context) error {
	if err := ctx.Err(); err != nil {
		p.interrupt(err)
	}
	if p.halted != "" {
		return delay{p.halted, soon}
	}
	return nil
}
