# For compose.yaml.
global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yaml]
scrape_configs:
  - job_name: leitai
    static_configs:
      - targets:
          [registry:7499, cartridge-host:7499, referee:7499, ladder:7499, web:7499, runner:7499]
