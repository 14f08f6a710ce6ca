# Each case holds series that must fire an alert, and near misses that must not.
rule_files: [../../deploy/prometheus/rules.yml, ../../deploy/prometheus/alerts.yml]
group_eval_order: [tingfeng-rules, tingfeng-operations, tingfeng-content]

tests:
  - name: a worker that stays down, not one that restarts
    interval: 1m
    input_series:
      - {series: 'up{job="tingfeng",instance="down"}', values: 1 0x10}
      - {series: 'up{job="tingfeng",instance="restarted"}', values: 1 1 1 1 0 0 1x5}
      - {series: 'up{job="other",instance="other"}', values: 0x10}
    promql_expr_test:
      - expr: sum by (instance) (ALERTS{alertname="TingfengWorkerDown",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{instance="down"}', value: 1}]
      - expr: sum by (job) (ALERTS{alertname="TingfengNoWorkers",alertstate="firing"})
        eval_time: 10m
        exp_samples: []

  - name: no worker at all
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x10}
    promql_expr_test:
      - expr: sum by (job) (ALERTS{alertname="TingfengNoWorkers",alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{job="tingfeng"}', value: 1}]

  - name: stuck is told from idle, busy and paused
    interval: 1m
    input_series:
      - {series: 'tingfeng_consumer_lag{instance="stuck",topic="stuck",partition="0"}', values: 50x10}
      - {series: 'tingfeng_latency_seconds_count{instance="stuck",route="r"}', values: 9x10}
      - {series: 'tingfeng_topic_paused{instance="stuck",topic="stuck"}', values: 0x10}
      - {series: 'tingfeng_partition_stalled_seconds{instance="stuck",topic="stuck",partition="0"}', values: 0+60x10}
      - {series: 'tingfeng_consumer_lag{instance="busy",topic="busy",partition="0"}', values: 50x10}
      - {series: 'tingfeng_latency_seconds_count{instance="busy",route="r"}', values: 0+100x10}
      - {series: 'tingfeng_topic_paused{instance="busy",topic="busy"}', values: 0x10}
      - {series: 'tingfeng_partition_stalled_seconds{instance="busy",topic="busy",partition="0"}', values: 5x10}
      - {series: 'tingfeng_consumer_lag{instance="idle",topic="idle",partition="0"}', values: 0x10}
      - {series: 'tingfeng_latency_seconds_count{instance="idle",route="r"}', values: 9x10}
      - {series: 'tingfeng_topic_paused{instance="idle",topic="idle"}', values: 0x10}
      - {series: 'tingfeng_consumer_lag{instance="paused",topic="paused",partition="0"}', values: 50x10}
      - {series: 'tingfeng_latency_seconds_count{instance="paused",route="r"}', values: 9x10}
      - {series: 'tingfeng_topic_paused{instance="paused",topic="paused"}', values: 1x10}
      - {series: 'tingfeng_partition_stalled_seconds{instance="paused",topic="paused",partition="0"}', values: 0+60x10}
    promql_expr_test:
      - expr: sum by (instance) (ALERTS{alertname="TingfengWorkerStalled",alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{instance="stuck"}', value: 1}]
      - expr: sum by (topic) (ALERTS{alertname="TingfengPartitionStalled",alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{topic="stuck"}', value: 1}]
      - expr: sum by (topic) (ALERTS{alertname="TingfengTopicPaused",alertstate="firing"})
        eval_time: 10m
        exp_samples: [{labels: '{topic="paused"}', value: 1}]

  - name: lag that grows, not a backlog that drains or a small one
    interval: 1m
    input_series:
      - {series: 'tingfeng_consumer_lag{topic="growing",partition="0"}', values: 0+5000x20}
      - {series: 'tingfeng_consumer_lag{topic="draining",partition="0"}', values: 900000-5000x20}
      - {series: 'tingfeng_consumer_lag{topic="small",partition="0"}', values: 0+100x20}
    promql_expr_test:
      - expr: sum by (topic) (ALERTS{alertname="TingfengLagGrowing",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{topic="growing"}', value: 1}]

  - name: a slow tail
    interval: 1m
    input_series:
      - {series: 'tingfeng_latency_seconds_bucket{route="slow",le="5.0"}', values: 0+95x20}
      - {series: 'tingfeng_latency_seconds_bucket{route="slow",le="10.0"}', values: 0+100x20}
      - {series: 'tingfeng_latency_seconds_bucket{route="slow",le="+Inf"}', values: 0+100x20}
      - {series: 'tingfeng_latency_seconds_bucket{route="quick",le="5.0"}', values: 0+100x20}
      - {series: 'tingfeng_latency_seconds_bucket{route="quick",le="10.0"}', values: 0+100x20}
      - {series: 'tingfeng_latency_seconds_bucket{route="quick",le="+Inf"}', values: 0+100x20}
    promql_expr_test:
      - expr: sum by (route) (ALERTS{alertname="TingfengLatencyHigh",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{labels: '{route="slow"}', value: 1}]

  - name: dead letters that keep coming
    interval: 1m
    input_series:
      - {series: 'tingfeng_records_total{route="many"}', values: 0+1000x20}
      - {series: 'tingfeng_rejects_total{route="many",reason="dead_letter"}', values: 0+20x20}
      - {series: 'tingfeng_records_total{route="few"}', values: 0+1000x20}
      - {series: 'tingfeng_rejects_total{route="few",reason="dead_letter"}', values: 0+5x20}
      - {series: 'tingfeng_records_total{route="burst"}', values: 0+1000x20}
      - {series: 'tingfeng_rejects_total{route="burst",reason="dead_letter"}', values: 0x13 500x7}
    promql_expr_test:
      - expr: sum by (route) (ALERTS{alertname="TingfengDeadLetters",alertstate="firing"})
        eval_time: 17m
        exp_samples: [{labels: '{route="many"}', value: 1}]

  - name: one-off mishaps fire, then clear
    interval: 1m
    input_series:
      - {series: 'tingfeng_offsets_aged_out_total{topic="lost"}', values: 0x2 40x70}
      - {series: 'tingfeng_offsets_aged_out_total{topic="whole"}', values: 0x72}
      - {series: 'tingfeng_model_reload_failures_total{route="refused"}', values: 0x2 1x70}
    promql_expr_test:
      - expr: sum by (topic) (ALERTS{alertname="TingfengRecordsAgedOut",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{topic="lost"}', value: 1}]
      - expr: sum by (topic) (ALERTS{alertname="TingfengRecordsAgedOut",alertstate="firing"})
        eval_time: 70m
        exp_samples: []
      - expr: sum by (route) (ALERTS{alertname="TingfengModelRefused",alertstate="firing"})
        eval_time: 5m
        exp_samples: [{labels: '{route="refused"}', value: 1}]
      - expr: sum by (route) (ALERTS{alertname="TingfengModelRefused",alertstate="firing"})
        eval_time: 70m
        exp_samples: []

  - name: drift, given enough traffic to tell
    interval: 1m
    input_series:
      - {series: 'tingfeng_records_total{route="drifted"}', values: 0+100x60}
      - {series: 'tingfeng_unknown_term_share_count{route="drifted"}', values: 0+100x60}
      - {series: 'tingfeng_unknown_term_share_sum{route="drifted"}', values: 0+50x60}
      - {series: 'tingfeng_expected_unknown_term_share{route="drifted"}', values: 0.2x60}
      - {series: 'tingfeng_rejects_total{route="drifted",reason="uncertain"}', values: 0+50x60}
      - {series: 'tingfeng_expected_reject_rate{route="drifted",reason="uncertain"}', values: 0.2x60}
      - {series: 'tingfeng_records_total{route="usual"}', values: 0+100x60}
      - {series: 'tingfeng_unknown_term_share_count{route="usual"}', values: 0+100x60}
      - {series: 'tingfeng_unknown_term_share_sum{route="usual"}', values: 0+30x60}
      - {series: 'tingfeng_expected_unknown_term_share{route="usual"}', values: 0.2x60}
      - {series: 'tingfeng_rejects_total{route="usual",reason="uncertain"}', values: 0+30x60}
      - {series: 'tingfeng_expected_reject_rate{route="usual",reason="uncertain"}', values: 0.2x60}
      - {series: 'tingfeng_records_total{route="quiet"}', values: 0+2x60}
      - {series: 'tingfeng_unknown_term_share_count{route="quiet"}', values: 0+2x60}
      - {series: 'tingfeng_unknown_term_share_sum{route="quiet"}', values: 0+1x60}
      - {series: 'tingfeng_expected_unknown_term_share{route="quiet"}', values: 0.2x60}
      - {series: 'tingfeng_rejects_total{route="quiet",reason="uncertain"}', values: 0+1x60}
      - {series: 'tingfeng_expected_reject_rate{route="quiet",reason="uncertain"}', values: 0.2x60}
    promql_expr_test:
      - expr: sum by (route) (ALERTS{alertname="TingfengVocabularyDrift",alertstate="firing"})
        eval_time: 60m
        exp_samples: [{labels: '{route="drifted"}', value: 1}]
      - expr: sum by (route) (ALERTS{alertname="TingfengRejectDrift",alertstate="firing"})
        eval_time: 60m
        exp_samples: [{labels: '{route="drifted"}', value: 1}]

  - name: a surge of negative mentions, and none from a steady brand on the first day
    interval: 1m
    input_series:
      - {series: 'tingfeng_mentions_total{route="r",subject="surging",label="negative"}', values: 0+2x119 240+30x15}
      - {series: 'tingfeng_mentions_total{route="r",subject="from_nothing",label="negative"}', values: 0x119 0+5x15}
      - {series: 'tingfeng_mentions_total{route="r",subject="steady",label="negative"}', values: 0+30x135}
      - {series: 'tingfeng_mentions_total{route="r",subject="tiny",label="negative"}', values: 0x119 0+1x15}
      - {series: 'tingfeng_mentions_total{route="r",subject="loved",label="positive"}', values: 0+2x119 240+30x15}
    promql_expr_test:
      - expr: sum by (subject) (ALERTS{alertname="TingfengNegativeSurge",alertstate="firing"})
        eval_time: 35m
        exp_samples: []
      - expr: sum by (subject) (ALERTS{alertname="TingfengNegativeSurge",alertstate="firing"})
        eval_time: 65m
        exp_samples: []
      - expr: sum by (subject) (ALERTS{alertname="TingfengNegativeSurge",alertstate="firing"})
        eval_time: 135m
        exp_samples: [{labels: '{subject="surging"}', value: 1}, {labels: '{subject="from_nothing"}', value: 1}]
