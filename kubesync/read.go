package kubesync

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// read gets the live children, and whatever else the owner controls.
func (p *pass) read(ctx context.Context) {
	for i := range p.children {
		if c := &p.children[i]; c.isOpen() {
			p.readChild(ctx, c)
		}
	}
	for _, k := range p.pruned {
		if err := p.list(ctx, k); err != nil {
			p.errs, p.incomplete = append(p.errs, err), true
		}
	}
}

func (p *pass) readChild(ctx context.Context, c *child) {
	err := p.get(ctx, p.client, c)
	if c.live != nil {
		c.cached = versionOf(c.live)
	} else if _, exists := p.memory.existing.get(c.key); exists && err == nil {
		err = p.reread(ctx, c)
	}
	switch _, isOutdated := p.memory.outdated.get(c.cached); {
	case meta.IsNoMatchError(err) && p.desiresDefinitionOf(c.kind):
		p.postpone(c, c.step(), "the server does not serve its kind yet")
	case err != nil:
		p.refuse(c, c.step(), err)
	case isOutdated:
		p.postpone(c, c.step(), "the cache has not seen the last write yet")
	case c.kind.isCustom:
		c.definition = p.define(ctx, c.kind)
	}
}

// get sets c.live. That is not copied from a cache, so nothing may modify it below its top level.
func (p *pass) get(ctx context.Context, from client.Reader, c *child) error {
	live := c.kind.empty()
	err := p.readKind(ctx, c.kind, func(ctx context.Context) error {
		return from.Get(ctx, c.key.ObjectKey, live, client.UnsafeDisableDeepCopy)
	})
	switch {
	case err == nil:
		c.kind.label(live)
		c.live = live
	case apierrors.IsNotFound(err):
		c.live = nil
	default:
		return failed("reading it", err)
	}
	return nil
}

// reread gets a child past the cache.
func (p *pass) reread(ctx context.Context, c *child) error {
	c.isVerified = true
	err := p.get(ctx, p.reader, c)
	if err == nil && c.live == nil {
		p.memory.existing.forget(c.key)
	}
	return err
}

// completeOwnership gives c.live the managedFields that a cache has stripped, if it has any.
func (p *pass) completeOwnership(ctx context.Context, c *child) error {
	entries, known := p.memory.ownerships.get(versionOf(c.live))
	if !known {
		return p.reread(ctx, c)
	}
	if live, ok := c.live.DeepCopyObject().(client.Object); ok {
		live.SetManagedFields(entries)
		c.live, c.isVerified = live, true
	}
	return nil
}

func (p *pass) desiresDefinitionOf(k *kind) bool {
	return slices.ContainsFunc(p.children, func(c child) bool {
		if c.key.GroupKind != crdKind.GroupKind() {
			return false
		}
		crd, err := runtime.DefaultUnstructuredConverter.ToUnstructured(c.desired)
		return err == nil && definedBy(crd) == k.GroupKind()
	})
}
