# Recording rules, summed over all workers. The alerts and the dashboards read them.
# A ratio has no value while its route has no traffic.
groups:
  - name: tingfeng-rules
    rules:
      - record: route:tingfeng_records:rate5m
        expr: sum by (route) (rate(tingfeng_records_total[5m]))

      - record: route:tingfeng_results:rate5m
        expr: sum by (route) (rate(tingfeng_results_total[5m]))

      - record: route_reason:tingfeng_rejects:ratio_rate5m
        expr: |
          sum by (route, reason) (rate(tingfeng_rejects_total[5m]))
            / on (route) group_left () (route:tingfeng_records:rate5m > 0)

      - record: route_le:tingfeng_latency_seconds_bucket:rate5m
        expr: sum by (route, le) (rate(tingfeng_latency_seconds_bucket[5m]))

      - record: route:tingfeng_latency_seconds:p50_5m
        expr: histogram_quantile(0.5, route_le:tingfeng_latency_seconds_bucket:rate5m) >= 0

      - record: route:tingfeng_latency_seconds:p95_5m
        expr: histogram_quantile(0.95, route_le:tingfeng_latency_seconds_bucket:rate5m) >= 0

      - record: route:tingfeng_latency_seconds:p99_5m
        expr: histogram_quantile(0.99, route_le:tingfeng_latency_seconds_bucket:rate5m) >= 0

      # During a rebalance two workers may report one partition.
      - record: topic:tingfeng_consumer_lag:sum
        expr: sum by (topic) (max by (topic, partition) (tingfeng_consumer_lag))

      - record: route_subject_label:tingfeng_mentions:rate10m
        expr: sum by (route, subject, label) (rate(tingfeng_mentions_total[10m]))

      # Drift: the last hour, less what the model saw in validation.
      - record: route:tingfeng_records:increase1h
        expr: sum by (route) (increase(tingfeng_records_total[1h]))

      - record: route:tingfeng_unknown_term_share:excess1h
        expr: |
          sum by (route) (rate(tingfeng_unknown_term_share_sum[1h]))
            / (sum by (route) (rate(tingfeng_unknown_term_share_count[1h])) > 0)
            - max by (route) (tingfeng_expected_unknown_term_share)

      - record: route_reason:tingfeng_rejects:excess1h
        expr: |
          sum by (route, reason) (increase(tingfeng_rejects_total[1h]))
            / on (route) group_left () (route:tingfeng_records:increase1h > 0)
            - max by (route, reason) (tingfeng_expected_reject_rate)
