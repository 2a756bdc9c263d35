package health

import (
	"cmp"
	"encoding/json"

	"github.com/steady/steady/internal/value"
)

func persistentVolumeClaim(o *object) Verdict {
	switch o.status.get("phase").text() {
	case "Bound":
		return ready
	case "Lost":
		return Verdict{State: Failed, Reason: "Lost", Message: "its volume is lost"}
	}
	return progressing("Unbound", "it is not bound to a volume")
}

func persistentVolume(o *object) Verdict {
	switch o.status.get("phase").text() {
	case "Available", "Bound":
		return ready
	case "Failed":
		return Verdict{State: Failed, Reason: "ReclaimFailed", Message: cmp.Or(o.status.get("message").text(), "it could not be reclaimed")}
	case "Released":
		return progressing("Released", "its PVC was deleted, and it has not been reclaimed")
	}
	return progressing("Pending", "it is not available yet")
}

func volumeAttachment(o *object) Verdict {
	if o.status.get("attached").flag() {
		return ready
	}
	return progressing("NotAttached", cmp.Or(o.status.get("attachError").get("message").text(), "it is not attached"))
}

func service(o *object) Verdict {
	if v := loadBalancer(o); o.spec.get("type").text() == "LoadBalancer" {
		return v
	}
	return ready
}

func loadBalancer(o *object) Verdict {
	for _, point := range o.status.get("loadBalancer").get("ingress").items() {
		if point.get("ip").text() != "" || point.get("hostname").text() != "" {
			return ready
		}
	}
	return progressing("NoAddress", "its load balancer has no address")
}

func customResourceDefinition(o *object) Verdict {
	established, names := o.condition(o.status, "Established"), o.condition(o.status, "NamesAccepted")
	switch {
	case established.isTrue():
		return ready
	case names.isFalse():
		return names.as(Failed)
	}
	return established.as(Progressing)
}

// conditionsOfV1 is the annotation in which autoscaling/v1, whose status has no conditions, shows them.
const conditionsOfV1 = "autoscaling.alpha.kubernetes.io/conditions"

func autoscaler(o *object) Verdict {
	holder := o.status
	if annotation := o.metadata.get("annotations").get(conditionsOfV1); !annotation.absent() && holder.get("conditions").absent() {
		holder = annotation
		holder.value = value.Of(map[string]any{"conditions": json.RawMessage(annotation.text())})
	}
	switch able, active := o.condition(holder, "AbleToScale"), o.condition(holder, "ScalingActive"); {
	case !able.holds():
		return able.progress()
	case active.isFalse() && active.reason != "ScalingDisabled": // That reason means a target with zero replicas.
		return active.as(Progressing)
	}
	return ready
}

// certificateRequest judges a kind whose signer puts the result in this field of the status.
func certificateRequest(field string) func(*object) Verdict {
	return func(o *object) Verdict {
		for _, refusal := range []string{"Denied", "Failed"} {
			if c := o.condition(o.status, refusal); c.isTrue() {
				return c.as(Failed)
			}
		}
		if o.status.get(field).text() == "" {
			return progressing("NotIssued", "its certificate has not been issued")
		}
		return ready
	}
}

func flowSchema(o *object) Verdict {
	if dangling := o.condition(o.status, "Dangling"); dangling.isTrue() {
		return dangling.as(Progressing)
	}
	return ready
}

// disruptionBudget is ready while it allows no disruption, which may be just what its spec asks for.
func disruptionBudget(o *object) Verdict {
	if allowed := o.condition(o.status, "DisruptionAllowed"); allowed.reason == "SyncFailed" {
		return allowed.as(Progressing)
	}
	return ready
}

func storageVersionMigration(o *object) Verdict {
	if failed := o.condition(o.status, "Failed"); failed.isTrue() {
		return failed.as(Failed)
	}
	return o.condition(o.status, "Succeeded").progress()
}
