package apiserver

import (
	"encoding/json"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/wI2L/jsondiff"
	admission "k8s.io/api/admission/v1"
)

// Mutate has a webhook on loopback pass every write in a namespace through rewrite, until the test ends.
// It takes a moment to come into effect. This is the only webhook that the server is ever given an address of.
func (s *Server) Mutate(t *testing.T, namespace string, rewrite func(Object)) {
	t.Helper()
	hook := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		assert.NoError(t, review(w, r.Body, rewrite))
	}))
	t.Cleanup(hook.Close)

	const configurations = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations"
	all := []string{"*"}
	configuration := Object{
		"metadata": Object{"name": namespace},
		"webhooks": []Object{{
			"name":                    "rewrite.example.com",
			"admissionReviewVersions": []string{"v1"},
			"sideEffects":             "None",
			"namespaceSelector":       Object{"matchLabels": Object{"kubernetes.io/metadata.name": namespace}},
			"rules": []Object{{
				"operations": []string{"CREATE", "UPDATE"}, "apiGroups": all, "apiVersions": all, "resources": all, "scope": "Namespaced",
			}},
			"clientConfig": Object{
				"url":      hook.URL,
				"caBundle": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: hook.Certificate().Raw}),
			},
		}},
	}
	require.NoError(t, s.do(http.MethodPost, configurations, "application/json", configuration, &Object{}))
	t.Cleanup(func() { assert.NoError(t, s.do(http.MethodDelete, configurations+"/"+namespace, "", nil, &Object{})) })
}

func review(w io.Writer, body io.Reader, rewrite func(Object)) error {
	var exchange admission.AdmissionReview
	if err := json.NewDecoder(body).Decode(&exchange); err != nil {
		return err
	}
	var o Object
	if err := json.Unmarshal(exchange.Request.Object.Raw, &o); err != nil {
		return err
	}
	rewrite(o)
	patch, err := jsondiff.Compare(exchange.Request.Object, o)
	if err != nil {
		return err
	}
	exchange.Request, exchange.Response = nil, &admission.AdmissionResponse{UID: exchange.Request.UID, Allowed: true}
	if len(patch) > 0 {
		exchange.Response.PatchType = new(admission.PatchTypeJSONPatch)
		if exchange.Response.Patch, err = json.Marshal(patch); err != nil {
			return err
		}
	}
	return json.NewEncoder(w).Encode(exchange)
}
