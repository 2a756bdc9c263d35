package condition

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

const defaultUnknownReason = "Undetermined"

// Definition declares one condition. Type and Reason are required, and so is at
// least one check or need.
type Definition struct {
	// Type names the condition, as in Ready or example.com/Ready.
	Type string
	// Problem makes True the unhealthy status, as in DiskPressure.
	Problem bool
	// Reason and Message are shown while the condition is healthy. See also
	// [Machine.SetMessage].
	Reason, Message string
	// Checks are what [Machine.Report] takes results for. Each is also the reason
	// shown when it fails; of several that fail, the first listed wins.
	Checks []string
	// Reasons are further failure reasons that [Because] may name or
	// [Machine.Err] may offer, such as Progressing.
	Reasons []string
	// Needs are other types in the [Set] that must be healthy, each by its own
	// Problem. They make the condition a roll-up, such as Ready. Unless one of its
	// own checks fails, the first unhealthy need lends its reason and message.
	Needs []string
	// UnknownReason is shown while the status is Unknown. It defaults to
	// "Undetermined" and may equal Reason.
	UnknownReason string
	// AssumeHealthy lets a check with no result yet pass; otherwise it makes the
	// condition Unknown. [Set.Reconcile] assumes nothing.
	AssumeHealthy bool
	// KeepMessage keeps the message for as long as the status and the reason stay.
	// Use it for errors that hold counters, times or request IDs.
	KeepMessage bool
	// FailAfter is how many consecutive failures make a check count as failing,
	// and RecoverAfter how many consecutive passes end that. Zero means one. An
	// unsure result counts at once and starts both counts again. A check that
	// has only failed fewer times is Unknown, with that failure in the message.
	// The counts are not stored, so [Set.Reconcile] refuses more than one.
	FailAfter, RecoverAfter int
	// StaleAfter is how long a check may go without a result before it counts as
	// unsure, whether it passed, failed or was assumed healthy. Zero is never. It
	// goes by the Set's clock, and a restored result ages from the time of
	// [Machine.Restore]. It applies to this condition's own checks, not its needs.
	//
	// Nothing runs in the background: a Machine notices when it is next used, so
	// call [Machine.Apply] or [Machine.Err] from time to time. The time of a result
	// is not stored, so [Set.Reconcile] refuses StaleAfter.
	StaleAfter time.Duration
}

// definition is a valid Definition with its defaults filled in.
type definition struct {
	Definition
	healthy, unhealthy Status
	needs              []int    // Needs, as positions in the Set
	awaiting           []string // for each check, the message while it has no result
	silent             []string // likewise once its result is stale; nil without StaleAfter
}

// compile checks what can be checked without the rest of the Set.
func compile(d Definition) (definition, *fieldError) {
	d.Checks, d.Reasons, d.Needs = slices.Clone(d.Checks), slices.Clone(d.Reasons), slices.Clone(d.Needs)
	d.UnknownReason = cmp.Or(d.UnknownReason, defaultUnknownReason)
	d.FailAfter, d.RecoverAfter = cmp.Or(d.FailAfter, 1), cmp.Or(d.RecoverAfter, 1)
	d.Message = validMessage(d.Message)
	if err := d.validate(); err != nil {
		return definition{}, err
	}

	def := definition{Definition: d, healthy: True, unhealthy: False}
	if d.Problem {
		def.healthy, def.unhealthy = False, True
	}
	for _, check := range d.Checks {
		def.awaiting = append(def.awaiting, fmt.Sprintf("no result yet for check %s of %s", check, d.Type))
		if d.StaleAfter > 0 {
			def.silent = append(def.silent, fmt.Sprintf("check %s of %s has had no result for %v", check, d.Type, d.StaleAfter))
		}
	}
	return def, nil
}

// fieldError is a fault in one field of a Definition.
type fieldError struct {
	field string
	cause error
}

func (d Definition) validate() *fieldError {
	if err := validateType(d.Type); err != nil {
		return &fieldError{"Type", err}
	}
	if err := validateReason(d.Reason); err != nil {
		return &fieldError{"Reason", err}
	}
	if err := validateReason(d.UnknownReason); err != nil {
		return &fieldError{"UnknownReason", err}
	}
	seen := map[string]bool{}
	if err := d.validateFailureReasons("Checks", d.Checks, seen); err != nil {
		return err
	}
	if err := d.validateFailureReasons("Reasons", d.Reasons, seen); err != nil {
		return err
	}
	switch {
	case len(d.Checks) == 0 && len(d.Needs) == 0:
		return &fieldError{"Checks", errors.New("with no checks and no needs, the condition could never be unhealthy")}
	case d.FailAfter < 0:
		return &fieldError{"FailAfter", fmt.Errorf("%d is negative", d.FailAfter)}
	case d.RecoverAfter < 0:
		return &fieldError{"RecoverAfter", fmt.Errorf("%d is negative", d.RecoverAfter)}
	case d.StaleAfter < 0:
		return &fieldError{"StaleAfter", fmt.Errorf("%v is negative", d.StaleAfter)}
	}
	return nil
}

func (d Definition) validateFailureReasons(field string, reasons []string, seen map[string]bool) *fieldError {
	for i, reason := range reasons {
		err := cmp.Or(validateReason(reason), d.validateDistinct(reason))
		if err == nil && seen[reason] {
			err = fmt.Errorf("%q is listed twice", reason)
		}
		if err != nil {
			return &fieldError{fmt.Sprintf("%s[%d]", field, i), err}
		}
		seen[reason] = true
	}
	return nil
}

// validateDistinct refuses a failure reason that would also be shown without a
// failure.
func (d Definition) validateDistinct(failure string) error {
	switch failure {
	case d.Reason:
		return fmt.Errorf("the failure reason %q is also the reason when %s is healthy", failure, d.Type)
	case d.UnknownReason:
		return fmt.Errorf("the failure reason %q is also the reason when %s is Unknown", failure, d.Type)
	}
	return nil
}
