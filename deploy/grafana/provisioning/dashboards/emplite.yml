apiVersion: 1
providers:
  - name: EmpLite
    type: file
    options:
      path: /etc/grafana/dashboards
