package kube

import (
	"slices"

	"github.com/steady/steady/internal/schema"
	"github.com/steady/steady/internal/value"
)

// deviceTaintStrategy models SetDefaults_DeviceTaint, in pkg/apis/resource/v1, which gives a taint
// without timeAdded the time of the write. Tolerations run from that time, so a taint that stays keeps it.
func deviceTaintStrategy(t *Table) {
	t.at("resource/v1.ResourceSlice").strategy(schema.Strategy{PrepareDesired: dateDeviceTaints})
	t.at("resource/v1.DeviceTaintRule").strategy(schema.Strategy{PrepareForUpdate: noteRedatedTaint}).
		within("spec", "taint").flag(schema.Allocated, "timeAdded")
}

// dateDeviceTaints is needed since a device is an item of an atomic list, which all its fields identify.
func dateDeviceTaints(desired, live value.Value) (completed value.Value, needed bool) {
	stored, devices := indexBy(live.Get("spec", "devices"), "name"), desired.Get("spec", "devices")
	if !slices.ContainsFunc(devices.Items(), func(device value.Value) bool { return isSet(device.Get("taints")) }) {
		return desired, false
	}
	return desired.With(mapItems(devices, func(device value.Value) value.Value {
		if !isSet(device.Get("taints")) {
			return device
		}
		dated := dateTaints(device.Get("taints").Items(), stored[device.Get("name").Text()].Get("taints").Items())
		return device.With(value.Value{}.WithItems(dated), "taints")
	}), "spec", "devices"), false
}

// noteRedatedTaint models PrepareForUpdate, in pkg/registry/resource/devicetaintrule.
func noteRedatedTaint(u *schema.Update) {
	from, to := u.Old.Get("spec", "taint"), u.New.Get("spec", "taint")
	if from.Get("effect").Text() != to.Get("effect").Text() && from.Get("timeAdded").Text() == to.Get("timeAdded").Text() {
		u.Note(schema.Advice, "spec.taint.timeAdded", "changes too: the server sets it to the time at which the effect changes")
	}
}

// dateTaints gives each taint without a time that of the stored one which it continues. It modifies both lists.
func dateTaints(taints, stored []value.Value) []value.Value {
	for i, taint := range taints {
		j := slices.IndexFunc(stored, func(old value.Value) bool { return identify(old) == identify(taint) })
		if j < 0 {
			continue
		}
		if added := stored[j].Get("timeAdded"); isSet(added) && !isSet(taint.Get("timeAdded")) {
			taints[i] = taint.With(added, "timeAdded")
		}
		stored = slices.Delete(stored, j, j+1) // a taint may be repeated
	}
	return taints
}
