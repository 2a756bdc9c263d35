labels: {}
