package apiserver

import (
	"bytes"
	"io"
	"net/http"

	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
)

// Dynamic returns client-go's client for the kind. The namespace is passed over if the kind has none.
// Each request that is no read and no dry run is reported to wrote.
func (r *Resource) Dynamic(namespace string, wrote func(method string, accepted bool)) (dynamic.ResourceInterface, error) {
	client := *r.server.client
	client.Transport = watched{client.Transport, wrote}
	all, err := dynamic.NewForConfigAndClient(&rest.Config{Host: r.server.host, QPS: -1, WarningHandler: rest.NoWarnings{}}, &client)
	if err != nil {
		return nil, err
	}
	if !r.Namespaced {
		namespace = ""
	}
	return all.Resource(r.version.WithResource(r.plural)).Namespace(namespace), nil
}

type watched struct {
	next  http.RoundTripper
	wrote func(method string, accepted bool)
}

func (w watched) RoundTrip(request *http.Request) (*http.Response, error) {
	if request.Body != nil {
		body, err := io.ReadAll(request.Body)
		if err != nil {
			return nil, err
		}
		var o Object
		if json.Unmarshal(body, &o) == nil { // a JSON Patch is a list
			if err := checkInert(o); err != nil {
				return nil, err
			}
		}
		request = request.Clone(request.Context())
		request.Body = io.NopCloser(bytes.NewReader(body))
	}
	response, err := w.next.RoundTrip(request)
	if err == nil && request.Method != http.MethodGet && !request.URL.Query().Has("dryRun") {
		w.wrote(request.Method, response.StatusCode < http.StatusMultipleChoices)
	}
	return response, err
}
