groups:
  - name: emplite-rates
    rules:
      - record: job:emplite_errors:ratio_rate5m
        expr: |
          sum by (job) (rate(emplite_requests_total{route=~"/emphasize.*", status=~"5.."}[5m]))
          / sum by (job) (rate(emplite_requests_total{route=~"/emphasize.*"}[5m]))
      - record: job:emplite_refusals:ratio_rate5m
        expr: |
          sum by (job) (rate(emplite_requests_total{route=~"/emphasize.*", status="429"}[5m]))
          / sum by (job) (rate(emplite_requests_total{route=~"/emphasize.*"}[5m]))
      - record: job:emplite_request_duration_seconds:p99_rate5m
        expr: |
          histogram_quantile(0.99, sum by (job, le) (
            rate(emplite_request_duration_seconds_bucket{route="/emphasize"}[5m])))
      - record: job:emplite_unknown_words:ratio_rate30m
        expr: |
          sum by (job) (rate(emplite_unknown_words_total[30m]))
          / sum by (job) (rate(emplite_words_total[30m]))

  - name: emplite-alerts
    rules:
      # The replicas: by the shipped job, by the pod label that the usual `kubernetes-pods` job
      # copies, or under any other job by their own metrics.
      - record: instance:emplite_up
        expr: |
          up{job="emplite"} or up{app_kubernetes_io_name="emplite"}
          or (up and on (job, instance) emplite_model_info)
      - record: all:emplite_replicas:count
        expr: count(instance:emplite_up)
      - alert: EmpLiteDown
        # Replicas that stop also vanish from discovery, so `up == 0` alone would miss this.
        expr: (sum(instance:emplite_up) or vector(0)) < 1
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No replica answers.
      - alert: EmpLiteReplicaDown
        expr: instance:emplite_up < 1
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer."
      - alert: EmpLiteReplicaMissing
        # Scaling down to two is normal, and so is a service that has only ever had one.
        expr: all:emplite_replicas:count < clamp_max(max_over_time(all:emplite_replicas:count[1d]), 2)
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: Only one replica is left. Another has vanished from discovery.
      - alert: EmpLiteErrors
        expr: job:emplite_errors:ratio_rate5m > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Over 1% of scoring requests fail. Search the log for "request failed".
      - alert: EmpLiteSlow
        expr: job:emplite_request_duration_seconds:p99_rate5m > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: The 99th percentile of /emphasize is over 100 ms. Check CPU throttling.
      - alert: EmpLiteRefusing
        expr: job:emplite_refusals:ratio_rate5m > 0.05
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: Over 5% of scoring requests get a 429. Add replicas.
      - alert: EmpLiteUnknownWords
        expr: job:emplite_unknown_words:ratio_rate30m > 0.2
        for: 30m
        labels: { severity: info }
        annotations:
          summary: Over 20% of words are unknown. The texts may be in another language or field.
