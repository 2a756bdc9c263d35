package health

func claim(o *object) Verdict {
	switch o.status.get("phase").text() {
	case "Bound":
		return ready
	case "Lost":
		return Verdict{State: Failed, Reason: "Lost", Message: "its volume is lost"}
	}
	return progressing("Unbound", "it is not bound to a volume")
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

func apiService(o *object) Verdict {
	if available := o.condition(o.status, "Available"); !available.isTrue() {
		return available.as(Progressing)
	}
	return ready
}
