package apiserver

import "fmt"

// What an object must say so that it neither intercepts a request nor leads the server anywhere.
const (
	unservedGroup   = "unserved.invalid"
	absentNamespace = "absent"
	nowhere         = "https://webhook.invalid/"
)

// checkInert refuses a webhook, policy or APIService that the server could act on.
func checkInert(o Object) error {
	switch o["apiVersion"] {
	case "admissionregistration.k8s.io/v1", "apiregistration.k8s.io/v1", "apiextensions.k8s.io/v1":
		return checkMembers(o)
	}
	return nil
}

func checkMembers(v any) error {
	switch v := v.(type) {
	case []any:
		for _, item := range v {
			if err := checkMembers(item); err != nil {
				return err
			}
		}
	case Object:
		for name, member := range v {
			if !isInert(name, member) {
				return fmt.Errorf("not sent, since the server might act on %s: %v", name, member)
			}
			if err := checkMembers(member); err != nil {
				return err
			}
		}
	}
	return nil
}

// isInert allows empty values too, which lead nowhere or are refused.
func isInert(name string, member any) bool {
	switch name {
	case "url":
		return member == nil || member == "" || member == nowhere
	case "service":
		service, _ := member.(Object)
		namespace := service["namespace"]
		return namespace == nil || namespace == "" || namespace == absentNamespace
	case "apiGroups":
		groups, _ := member.([]any)
		for _, group := range groups {
			if group != unservedGroup {
				return false
			}
		}
	}
	return true
}
