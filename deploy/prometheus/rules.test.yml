rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: a healthy service raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="emplite",instance="a"}', values: 1+0x45 }
      - { series: 'emplite_requests_total{job="emplite",route="/emphasize",status="200"}', values: 0+1000x45 }
      - { series: 'emplite_requests_total{job="emplite",route="/emphasize",status="429"}', values: 0+10x45 }
      - { series: 'emplite_requests_total{job="emplite",route="/emphasize",status="500"}', values: 0+1x45 }
      - { series: 'emplite_requests_total{job="emplite",route="/readyz",status="503"}', values: 0+500x45 }
      - { series: 'emplite_request_duration_seconds_bucket{job="emplite",route="/emphasize",le="0.01"}', values: 0+1000x45 }
      - { series: 'emplite_request_duration_seconds_bucket{job="emplite",route="/emphasize",le="+Inf"}', values: 0+1000x45 }
      - { series: 'emplite_words_total{job="emplite"}', values: 0+1000x45 }
      - { series: 'emplite_unknown_words_total{job="emplite"}', values: 0+30x45 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 45m, exp_samples: [] }

  - name: replicas that vanish from discovery
    interval: 1m
    input_series:
      - { series: 'up{job="emplite",instance="a"}', values: 1 1 stale }
    alert_rule_test:
      - { alertname: EmpLiteDown, eval_time: 1m, exp_alerts: [] }
      - alertname: EmpLiteDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No replica answers. }

  - name: healthy pods under other job names raise nothing, nor does another program that is down
    interval: 1m
    input_series:
      - { series: 'up{job="kubernetes-pods",instance="a",app_kubernetes_io_name="emplite"}', values: 1+0x10 }
      - { series: 'up{job="kubernetes-pods",instance="b",app_kubernetes_io_name="shop"}', values: 0+0x10 }
      - { series: 'up{job="models",instance="c"}', values: 1+0x10 }
      - { series: 'emplite_model_info{job="models",instance="c",version="legal"}', values: 1+0x10 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 10m, exp_samples: [] }
      - { expr: sum(instance:emplite_up), eval_time: 10m, exp_samples: [{ labels: "{}", value: 2 }] }

  - name: scaling down to two is quiet, and one of two leaving discovery is not
    interval: 1m
    input_series:
      - { series: 'up{job="emplite",instance="a"}', values: 1+0x20 }
      - { series: 'up{job="emplite",instance="b"}', values: 1+0x10 stale }
      - { series: 'up{job="emplite",instance="c"}', values: 1 1 stale }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 9m, exp_samples: [] }
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 15m
        exp_samples: [{ labels: '{alertname="EmpLiteReplicaMissing"}', value: 1 }]

  - name: every other fault
    interval: 1m
    input_series:
      - { series: 'up{job="emplite",instance="a"}', values: 1+0x45 }
      - { series: 'up{job="emplite",instance="b"}', values: 0+0x45 }
      - { series: 'emplite_requests_total{job="emplite",route="/emphasize",status="200"}', values: 0+80x45 }
      - { series: 'emplite_requests_total{job="emplite",route="/emphasize/batch",status="429"}', values: 0+10x45 }
      - { series: 'emplite_requests_total{job="emplite",route="/emphasize",status="500"}', values: 0+10x45 }
      - { series: 'emplite_request_duration_seconds_bucket{job="emplite",route="/emphasize",le="0.1"}', values: 0+50x45 }
      - { series: 'emplite_request_duration_seconds_bucket{job="emplite",route="/emphasize",le="1"}', values: 0+90x45 }
      - { series: 'emplite_request_duration_seconds_bucket{job="emplite",route="/emphasize",le="+Inf"}', values: 0+90x45 }
      - { series: 'emplite_words_total{job="emplite"}', values: 0+1000x45 }
      - { series: 'emplite_unknown_words_total{job="emplite"}', values: 0+400x45 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 45m
        exp_samples:
          - { labels: '{alertname="EmpLiteReplicaDown"}', value: 1 }
          - { labels: '{alertname="EmpLiteErrors"}', value: 1 }
          - { labels: '{alertname="EmpLiteSlow"}', value: 1 }
          - { labels: '{alertname="EmpLiteRefusing"}', value: 1 }
          - { labels: '{alertname="EmpLiteUnknownWords"}', value: 1 }
