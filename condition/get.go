package condition

import (
	"errors"
	"fmt"
)

// Get returns a condition of object, which may also be a slice of conditions or
// the result of [At].
// It is Unknown, with the reason "Undetermined" and a message that says why, if
// it is missing, has no valid status, is repeated with different statuses, or
// describes another generation than the object's. The error is for an object of
// the wrong shape; the status is Unknown then too.
//
// A condition that states no generation is judged by status.observedGeneration.
// If that is absent as well, it is taken at its word. Either may be a string, such
// as "3".
func Get(object any, conditionType string) (Condition, error) {
	c, err := get(object, conditionType)
	if err != nil {
		return undetermined(Condition{Type: conditionType}, "the object cannot be read"),
			fmt.Errorf("condition: get %.80q from %s: %w", conditionType, describe(object), err)
	}
	return c, nil
}

func get(object any, conditionType string) (Condition, error) {
	doc, err := open(object, reading)
	if errors.Is(err, errNoHolder) {
		return undetermined(Condition{Type: conditionType}, fmt.Sprintf("not reported yet: nothing matches %.200q", doc.path)), nil
	}
	if err != nil {
		return Condition{}, err
	}
	generation, err := doc.generation()
	if err != nil {
		return Condition{}, err
	}
	c := doc.find(conditionType)
	switch {
	case !c.found:
		return undetermined(c.Condition, "not reported yet"), nil
	case !c.Status.valid():
		return undetermined(c.Condition, fmt.Sprintf("the stored status %.80q is not valid", c.Status)), nil
	case generation == 0:
		return c.Condition, nil
	case c.badGeneration:
		return undetermined(c.Condition, "the stored observedGeneration is not valid"), nil
	}
	observed := c.ObservedGeneration
	if observed == 0 {
		if observed, err = doc.observedGeneration(); err != nil {
			return Condition{}, err
		}
	}
	if observed != 0 && observed != generation {
		return undetermined(c.Condition, fmt.Sprintf("describes generation %d, but the object is at %d", observed, generation)), nil
	}
	return c.Condition, nil
}

func undetermined(c Condition, why string) Condition {
	c.Status, c.Reason, c.Message = Unknown, defaultUnknownReason, why
	return c
}
