# promtool test rules tests/deploy/*_test.yml
rule_files: [../../deploy/prometheus/rules.yml]

tests:
  - name: rates and ratios are summed over workers, and an idle route has no ratio
    interval: 1m
    input_series:
      - {series: 'tingfeng_records_total{instance="a",route="r"}', values: 0+600x10}
      - {series: 'tingfeng_records_total{instance="b",route="r"}', values: 0+1800x10}
      - {series: 'tingfeng_records_total{instance="a",route="idle"}', values: 0x10}
      - {series: 'tingfeng_results_total{instance="a",route="r",label="x"}', values: 0+600x10}
      - {series: 'tingfeng_results_total{instance="b",route="r",label="y"}', values: 0+1200x10}
      - {series: 'tingfeng_rejects_total{instance="a",route="r",reason="objective"}', values: 0+300x10}
      - {series: 'tingfeng_rejects_total{instance="b",route="r",reason="objective"}', values: 0+900x10}
      - {series: 'tingfeng_rejects_total{instance="b",route="r",reason="dead_letter"}', values: 0+600x10}
      - {series: 'tingfeng_rejects_total{instance="a",route="idle",reason="objective"}', values: 0x10}
    promql_expr_test:
      - expr: route:tingfeng_records:rate5m > 0
        eval_time: 10m
        exp_samples: [{labels: 'route:tingfeng_records:rate5m{route="r"}', value: 40}]
      - expr: route:tingfeng_results:rate5m
        eval_time: 10m
        exp_samples: [{labels: 'route:tingfeng_results:rate5m{route="r"}', value: 30}]
      - expr: 100 * route_reason:tingfeng_rejects:ratio_rate5m
        eval_time: 10m
        exp_samples:
          - {labels: '{route="r",reason="objective"}', value: 50}
          - {labels: '{route="r",reason="dead_letter"}', value: 25}

  - name: latency percentiles
    interval: 1m
    input_series:
      - {series: 'tingfeng_latency_seconds_bucket{route="r",le="1.0"}', values: 0+4800x10}
      - {series: 'tingfeng_latency_seconds_bucket{route="r",le="5.0"}', values: 0+6000x10}
      - {series: 'tingfeng_latency_seconds_bucket{route="r",le="+Inf"}', values: 0+6000x10}
      - {series: 'tingfeng_latency_seconds_bucket{route="idle",le="1.0"}', values: 0x10}
      - {series: 'tingfeng_latency_seconds_bucket{route="idle",le="+Inf"}', values: 0x10}
    promql_expr_test:
      - expr: round(1000 * route:tingfeng_latency_seconds:p50_5m)
        eval_time: 10m
        exp_samples: [{labels: '{route="r"}', value: 625}]
      - expr: round(1000 * route:tingfeng_latency_seconds:p95_5m)
        eval_time: 10m
        exp_samples: [{labels: '{route="r"}', value: 4000}]
      - expr: round(1000 * route:tingfeng_latency_seconds:p99_5m)
        eval_time: 10m
        exp_samples: [{labels: '{route="r"}', value: 4800}]

  - name: a partition that two workers report counts once
    interval: 1m
    input_series:
      - {series: 'tingfeng_consumer_lag{instance="a",topic="t",partition="0"}', values: "7"}
      - {series: 'tingfeng_consumer_lag{instance="b",topic="t",partition="0"}', values: "7"}
      - {series: 'tingfeng_consumer_lag{instance="b",topic="t",partition="1"}', values: "3"}
    promql_expr_test:
      - expr: topic:tingfeng_consumer_lag:sum
        exp_samples: [{labels: 'topic:tingfeng_consumer_lag:sum{topic="t"}', value: 10}]
