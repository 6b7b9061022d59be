# Scrapes a Dovetail job whose rank 0 serves on port 9400 of this host.
global:
  scrape_interval: 5s
  evaluation_interval: 5s

rule_files:
  - alerts.yml

scrape_configs:
  - job_name: dovetail
    # Rank 0 lists every rank's endpoint. While it is away, Prometheus keeps the last list.
    http_sd_configs:
      - url: http://127.0.0.1:9400/targets
        refresh_interval: 5s

  # For a monitor, in place of the above:
  # - job_name: dovetail
  #   static_configs:
  #     - targets: [127.0.0.1:9500]
  # For jobs that end before a scrape:
  # - job_name: pushgateway
  #   honor_labels: true
  #   static_configs:
  #     - targets: [127.0.0.1:9091]
