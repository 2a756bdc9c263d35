package kube

func autoscaling(t *Table) {
	t.at("autoscaling/v1.HorizontalPodAutoscalerSpec").defaults(`{"minReplicas": 1, "targetCPUUtilizationPercentage": 80}`)
	t.at("autoscaling/v2.HorizontalPodAutoscalerSpec").
		defaults(`{"minReplicas": 1, "metrics": [
			{"type": "Resource", "resource": {"name": "cpu", "target": {"type": "Utilization", "averageUtilization": 80}}}]}`).
		unordered("metrics")
	t.at("autoscaling/v2.HPAScalingRules").defaults(`{"selectPolicy": "Max"}`).unordered("policies")

	behavior := t.at("autoscaling/v2.HorizontalPodAutoscalerBehavior").defaults(`{"scaleUp": {}, "scaleDown": {}}`)
	behavior.within("scaleUp").defaults(`{"stabilizationWindowSeconds": 0, "policies": [
		{"type": "Pods", "value": 4, "periodSeconds": 15}, {"type": "Percent", "value": 100, "periodSeconds": 15}]}`)
	behavior.within("scaleDown").defaults(`{"policies": [{"type": "Percent", "value": 100, "periodSeconds": 15}]}`)
}
