global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files:
  - rules.yml
  - alerts.yml

scrape_configs:
  # The alerts and dashboards look for this job name.
  - job_name: tingfeng
    file_sd_configs:
      - files: [targets.yml]

# To have alerts sent to people:
# alerting:
#   alertmanagers:
#     - static_configs:
#         - targets: ["localhost:9093"]
