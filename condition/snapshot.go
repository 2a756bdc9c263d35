package condition

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
)

// snapshot is an object's status at one moment.
type snapshot struct {
	json []byte        // to compare: caches inside a value, as in a Quantity, are no change
	copy reflect.Value // to put back: JSON would lose Go types and unexported fields
}

func takeSnapshot(doc *document) (snapshot, error) {
	data, err := statusJSON(doc)
	if err != nil {
		return snapshot{}, err
	}
	s := snapshot{json: data}
	if status, _ := member(doc.root, "status"); status.IsValid() {
		s.copy = copier{}.clone(status)
	}
	return s, nil
}

func (s snapshot) differs(doc *document) (bool, error) {
	data, err := statusJSON(doc)
	return !bytes.Equal(data, s.json), err
}

// putBack makes the snapshot the status of object again.
func (s snapshot) putBack(object any) error {
	doc, err := locate(object)
	if err != nil {
		return err
	}
	return doc.editStatus(func(status reflect.Value) error {
		status.SetZero()
		if s.copy.IsValid() && s.copy.Type().AssignableTo(status.Type()) {
			status.Set(s.copy)
		}
		return nil
	})
}

func statusJSON(doc *document) ([]byte, error) {
	status, _ := member(doc.root, "status")
	if !status.IsValid() {
		return []byte("null"), nil
	}
	if status.CanAddr() {
		status = status.Addr() // Marshalers may have pointer receivers.
	}
	data, err := json.Marshal(status.Interface())
	if err != nil {
		return nil, fmt.Errorf("status: %w", err)
	}
	return data, nil
}
