global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [rules.yml]

scrape_configs:
  - job_name: emplite
    # One A record for each replica, so each is scraped directly and not through the gateway.
    dns_sd_configs:
      - names: [emplite]
        type: A
        port: 8000
        refresh_interval: 10s
