# These need rules.yml. The thresholds are starting points; docs/dashboards.md lists them.
groups:
  - name: tingfeng-operations
    rules:
      - alert: TingfengWorkerDown
        expr: up{job="tingfeng"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "Worker {{ $labels.instance }} does not answer."
          action: "Read the last line of its log, then run `tingfeng check CONFIG`."

      - alert: TingfengNoWorkers
        expr: absent(up{job="tingfeng"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Prometheus knows of no worker."
          action: "Start one, or mend the targets of the job `tingfeng`."

      - alert: TingfengWorkerStalled
        expr: |
          sum by (instance) (tingfeng_consumer_lag unless on (instance, topic) tingfeng_topic_paused == 1) > 0
            unless sum by (instance) (rate(tingfeng_latency_seconds_count[2m])) > 0
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Worker {{ $labels.instance }} has records waiting and publishes nothing."
          action: "Its /healthz names the cause. Restart it if the state is `stuck`; nothing is lost."

      - alert: TingfengPartitionStalled
        expr: |
          max by (topic, partition) (
            tingfeng_partition_stalled_seconds unless on (instance, topic) tingfeng_topic_paused == 1
          ) > 120
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "Partition {{ $labels.topic }}/{{ $labels.partition }} has lag and does not move."
          action: "Check its leader, and look for a producer that has left a transaction open."

      - alert: TingfengTopicPaused
        expr: max by (topic) (tingfeng_topic_paused) == 1
        labels: {severity: critical}
        annotations:
          summary: "Topic {{ $labels.topic }} is paused, because every record is bad."
          action: "`tingfeng dead-letters list CONFIG` says why. Mend the route or the producer, and restart."

      - alert: TingfengRecordsAgedOut
        expr: sum by (topic) (increase(tingfeng_offsets_aged_out_total[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: "Retention deleted records of {{ $labels.topic }} before they were read."
          action: "Send them again from their source, and lengthen the topic's retention."

      - alert: TingfengLagGrowing
        expr: topic:tingfeng_consumer_lag:sum > 10000 and deriv(topic:tingfeng_consumer_lag:sum[10m]) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The workers are falling behind on {{ $labels.topic }}."
          action: "Add workers, up to one a partition; after that, add partitions."

      - alert: TingfengLatencyHigh
        expr: route:tingfeng_latency_seconds:p99_5m > 5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "On route {{ $labels.route }}, 1% of results take over 5 s."
          action: "With lag, add workers. Without, look at the time by stage and at the producers' clocks."

      - alert: TingfengDeadLetters
        expr: route_reason:tingfeng_rejects:ratio_rate5m{reason="dead_letter"} > 0.01
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Route {{ $labels.route }} cannot read {{ $value | humanizePercentage }} of its records."
          action: "`tingfeng dead-letters list CONFIG` says why. Mend the cause, then `replay` them."

      - alert: TingfengModelRefused
        expr: sum by (route) (increase(tingfeng_model_reload_failures_total[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "Route {{ $labels.route }} refused a new model file and serves the old one."
          action: "The log says why. Copy the file beside the old one, then rename it into place."

  - name: tingfeng-content
    rules:
      - alert: TingfengVocabularyDrift
        expr: route:tingfeng_unknown_term_share:excess1h > 0.15 and route:tingfeng_records:increase1h >= 500
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "Route {{ $labels.route }} meets far more unknown terms than its model expected."
          action: "Label recent messages with `tingfeng review`, and train again."

      - alert: TingfengRejectDrift
        expr: |
          route_reason:tingfeng_rejects:excess1h{reason=~"low_margin|uncertain"} > 0.15
            and on (route) route:tingfeng_records:increase1h >= 500
        for: 30m
        labels: {severity: info}
        annotations:
          summary: "Route {{ $labels.route }} has far more {{ $labels.reason }} than its model expected."
          action: "Label recent messages with `tingfeng review`, and train again."

      # At least 20 in ten minutes, and three times the usual. It waits until it has an hour of the usual.
      - alert: TingfengNegativeSurge
        expr: |
          route_subject_label:tingfeng_mentions:rate10m{label="negative"} * 600 >= 20
            and route_subject_label:tingfeng_mentions:rate10m
              > 3 * avg_over_time(route_subject_label:tingfeng_mentions:rate10m[6h] offset 30m)
            and last_over_time(route_subject_label:tingfeng_mentions:rate10m[6h] offset 1h)
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "Negative mentions of {{ $labels.subject }} are at over three times their usual rate."
          action: "Read them: `tingfeng tail CONFIG --route {{ $labels.route }}`."
