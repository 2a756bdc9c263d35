package apiserver

import (
	"io"
	"regexp"
)

var closedGate = regexp.MustCompile(`(?m)^kubernetes_feature_enabled\{name="(\w+)".*\} 0$`)

// closedGates asks the server's metrics which feature gates are off.
func (s *Server) closedGates() (names []string, err error) {
	response, err := s.client.Get(s.host + "/metrics")
	if err != nil {
		return nil, err
	}
	defer func() { _ = response.Body.Close() }()
	metrics, err := io.ReadAll(response.Body)
	for _, match := range closedGate.FindAllSubmatch(metrics, -1) {
		names = append(names, string(match[1]))
	}
	return names, err
}
