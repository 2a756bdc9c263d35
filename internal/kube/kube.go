// Package kube knows the built-in kinds of Kubernetes.
//
// A generated table says what the Go types and their markers say. Three layers add what only the server's code says:
//
//	frozen_<group>.go   canonical form for hashes. A fact there changes only if it gives two meanings one hash
//	later_<topic>.go    canonical form as learned since. Equal and Drift know it, and Hash does not
//	strategy_<kind>.go  what the server does with a write, and what it refuses
//
// Nothing is read until a Kubernetes object is met.
package kube

import (
	_ "embed" // for the tables
	"slices"
	"strings"
	"sync"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

//go:generate go -C ../tools run ./kubegen ../kube

var (
	//go:embed first.txt
	firstTable string
	//go:embed later.txt
	laterTable string
)

// Table is one edition of the knowledge. It is immutable.
type Table struct {
	byName map[string]*schema.Type // such as "core/v1.Pod"
	byKind map[[2]string]*schema.Type
	byGo   sync.Map // *value.Type → *schema.Type; the program's types bound it

	custom                    *schema.Type
	metadata, clusterMetadata *schema.Field

	variants map[*schema.Type][]*schema.Type // see [entry.within]
	problems []string                        // mistakes in the tables; a test requires none
}

type edition struct {
	once  sync.Once
	table *Table
}

var first, current edition

// First returns the knowledge that `v1-` hashes are made with. It never learns that more values are equal.
func First() *Table {
	first.once.Do(func() { first.table = build(firstTable, frozen()) })
	return first.table
}

// Current returns all that this release knows.
func Current() *Table {
	current.once.Do(func() { current.table = build(firstTable+laterTable, slices.Concat(frozen(), later(), strategies())) })
	return current.table
}

// frozen lists the frozen layer, which is applied in this order.
func frozen() []func(*Table) {
	return []func(*Table){
		meta, podSpec, volumes, pod, services, core, apps, batch, autoscaling,
		networking, rbac, admission, extensions, storage, resources, cluster,
	}
}

// Kind returns the schema of a built-in kind, or nil.
func (t *Table) Kind(apiVersion, kind string) *schema.Type {
	return t.byKind[[2]string{apiVersion, kind}]
}

// Custom returns the schema of a resource of which only the metadata is known.
func (t *Table) Custom() *schema.Type { return t.custom }

// Metadata describes the metadata of a resource.
func (t *Table) Metadata(r *schema.Resource) *schema.Field {
	if r.Cluster {
		return t.clusterMetadata
	}
	return t.metadata
}

// IsGoType reports whether goType comes from Kubernetes. It reads no table.
func IsGoType(goType *value.Type) bool {
	if goType == nil {
		return false
	}
	pkg, _ := goType.Name()
	return strings.HasPrefix(pkg, "k8s.io/")
}

// Go returns the schema of an API type or its apply configuration, or nil.
func (t *Table) Go(goType *value.Type) *schema.Type {
	cached, ok := t.byGo.Load(goType)
	if !ok {
		cached = t.byName[goName(goType)]
		t.byGo.Store(goType, cached)
	}
	found, _ := cached.(*schema.Type)
	return found
}

// goName gives k8s.io/client-go/applyconfigurations/core/v1.PodApplyConfiguration as core/v1.Pod.
func goName(goType *value.Type) string {
	pkg, name := goType.Name()
	if strings.Contains(pkg, "/applyconfiguration") {
		name = strings.TrimSuffix(name, "ApplyConfiguration")
	}
	elements := strings.Split(pkg, "/")
	return strings.Join(elements[max(0, len(elements)-2):], "/") + "." + name
}
