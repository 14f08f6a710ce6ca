# Takes the place of prometheus/targets.yml under Compose.
- targets: ["worker:9464"]
