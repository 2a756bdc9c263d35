package apiserver

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/kube-openapi/pkg/validation/spec"
)

// Object is an API object as decoded JSON.
type Object = map[string]any

// Resource is a kind that the server serves. A refusal is an [apierrors.StatusError].
type Resource struct {
	Namespaced bool
	Schemas    map[string]*spec.Schema     // the server's OpenAPI models, by name
	Schema     *spec.Schema                // the kind's own
	Types      managedfields.TypeConverter // how the server merges the kind

	server         *Server
	version        schema.GroupVersion
	prefix, plural string
}

// Serves reports whether the server's release has a kind.
func (s *Server) Serves(kind schema.GroupVersionKind) (bool, error) {
	var served metav1.APIResourceList
	err := s.do(http.MethodGet, prefixOf(kind), "", nil, &served)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return slices.ContainsFunc(served.APIResources, func(r metav1.APIResource) bool { return r.Kind == kind.Kind }), err
}

func prefixOf(kind schema.GroupVersionKind) string {
	if kind.Group == "" {
		return "/api/" + kind.Version
	}
	return "/apis/" + kind.GroupVersion().String()
}

// Resource discovers a kind.
func (s *Server) Resource(kind schema.GroupVersionKind) (*Resource, error) {
	r := &Resource{server: s, version: kind.GroupVersion(), prefix: prefixOf(kind)}
	var served metav1.APIResourceList
	if err := s.do(http.MethodGet, r.prefix, "", nil, &served); err != nil {
		return nil, err
	}
	for _, resource := range served.APIResources {
		if resource.Kind == kind.Kind && !strings.Contains(resource.Name, "/") {
			r.plural, r.Namespaced = resource.Name, resource.Namespaced
		}
	}
	var document struct {
		Components struct {
			Schemas map[string]*spec.Schema `json:"schemas"`
		} `json:"components"`
	}
	if err := s.do(http.MethodGet, "/openapi/v3"+r.prefix, "", nil, &document); err != nil {
		return nil, err
	}
	r.Schemas = document.Components.Schemas
	for name, model := range r.Schemas {
		if strings.HasSuffix(name, "."+kind.Version+"."+kind.Kind) && model.Extensions["x-kubernetes-group-version-kind"] != nil {
			r.Schema = model
		}
	}
	if r.plural == "" || r.Schema == nil {
		return nil, fmt.Errorf("the server does not serve %v", kind)
	}
	var err error
	r.Types, err = managedfields.NewTypeConverter(r.Schemas, false)
	return r, err
}

// Write says who writes, and how.
type Write struct {
	Manager     string
	Apply       bool // server-side, with force
	DryRun      bool
	Subresource string
}

// Create makes a new object.
func (r *Resource) Create(o Object, w Write) (Object, error) {
	return r.write(http.MethodPost, r.collection(o), o, w)
}

// Update replaces an object, or applies to it.
func (r *Resource) Update(o Object, w Write) (Object, error) {
	return r.write(http.MethodPut, r.path(o), o, w)
}

func (r *Resource) write(method, path string, o Object, w Write) (stored Object, err error) {
	if err := checkInert(o); err != nil {
		return nil, err
	}
	query, contentType := url.Values{"fieldManager": {w.Manager}}, "application/json"
	if w.Apply {
		method, path, contentType = http.MethodPatch, r.path(o), "application/apply-patch+yaml"
		query.Set("force", "true")
	}
	if w.DryRun {
		query.Set("dryRun", "All")
	}
	if w.Subresource != "" {
		path += "/" + w.Subresource
	}
	err = r.server.do(method, path+"?"+query.Encode(), contentType, o, &stored)
	return stored, err
}

// Patch sends a JSON Patch to the object that has o's name.
func (r *Resource) Patch(o Object, patch []byte, manager string) (stored Object, err error) {
	var operations any
	if err := json.Unmarshal(patch, &operations); err != nil {
		return nil, err
	}
	if err := checkMembers(operations); err != nil {
		return nil, err
	}
	err = r.server.do(http.MethodPatch, r.path(o)+"?fieldManager="+url.QueryEscape(manager), "application/json-patch+json", operations, &stored)
	return stored, err
}

// Get reads the object that has o's name.
func (r *Resource) Get(o Object) (stored Object, err error) {
	err = r.server.do(http.MethodGet, r.path(o), "", nil, &stored)
	return stored, err
}

// Delete deletes the object that has o's name, whatever finalizers it has.
func (r *Resource) Delete(o Object) error {
	var left unstructured.Unstructured
	err := r.server.do(http.MethodDelete, r.path(o)+"?gracePeriodSeconds=0&propagationPolicy=Background", "", nil, &left.Object)
	if err == nil && len(left.GetFinalizers()) > 0 {
		release := Object{"metadata": Object{"finalizers": nil}}
		err = r.server.do(http.MethodPatch, r.path(o), "application/merge-patch+json", release, &left.Object)
	}
	if err == nil && left.GetKind() == "Namespace" { // it has finalizers in its spec too
		delete(left.Object, "spec")
		err = r.server.do(http.MethodPut, r.path(o)+"/finalize", "application/json", left.Object, &left.Object)
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}

func (r *Resource) collection(o Object) string {
	if !r.Namespaced {
		return r.prefix + "/" + r.plural
	}
	return r.prefix + "/namespaces/" + (&unstructured.Unstructured{Object: o}).GetNamespace() + "/" + r.plural
}

func (r *Resource) path(o Object) string {
	return r.collection(o) + "/" + (&unstructured.Unstructured{Object: o}).GetName()
}

func (s *Server) do(method, path, contentType string, in, out any) error {
	var body []byte
	if in != nil {
		var err error
		if body, err = json.Marshal(in); err != nil {
			return err
		}
	}
	request, err := http.NewRequest(method, s.host+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", contentType)
	response, err := s.client.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	if body, err = io.ReadAll(response.Body); err != nil {
		return fmt.Errorf("%s %s: %w", method, path, err)
	}
	if response.StatusCode < http.StatusMultipleChoices {
		return json.Unmarshal(body, out)
	}
	var refusal apierrors.StatusError
	if json.Unmarshal(body, &refusal.ErrStatus) != nil {
		return apierrors.NewGenericServerResponse(response.StatusCode, method, schema.GroupResource{}, path, string(body), 0, true)
	}
	return &refusal
}
