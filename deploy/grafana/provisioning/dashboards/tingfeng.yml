apiVersion: 1
providers:
  - name: Tingfeng
    folder: Tingfeng
    type: file
    options:
      path: /etc/grafana/dashboards
