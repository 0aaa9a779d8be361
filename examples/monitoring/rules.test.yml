# promtool test rules rules.test.yml
rule_files: [rules.yml]
evaluation_interval: 1m

tests:
  - name: one alert for a site, from two replicas, and none for a muted site
    interval: 1m
    input_series:
      - series: unifi_site_health{instance="a", controller="alder", site="Shop", site_id="s1", health="down"}
        values: 0 0 1x20
      - series: unifi_site_health{instance="b", controller="alder", site="Shop", site_id="s1", health="down"}
        values: 0 0 1x20
      - series: unifi_site_muted{instance="a", controller="alder", site="Shop", site_id="s1"}
        values: 0x22
      - series: unifi_site_health{instance="a", controller="alder", site="Depot", site_id="s2", health="down"}
        values: 1x22
      - series: unifi_site_stale{instance="a", controller="alder", site="Depot", site_id="s2"}
        values: 1x22
      - series: unifi_site_muted{instance="a", controller="alder", site="Depot", site_id="s2"}
        values: 1x22
      - series: unifi_site_health{instance="a", controller="tern", site="Yard", site_id="s1", health="degraded"}
        values: 1x22
      - series: unifi_site_stale{instance="a", controller="tern", site="Yard", site_id="s1"}
        values: 1x22
    alert_rule_test:
      - { eval_time: 4m, alertname: UnifiSiteDown, exp_alerts: [] }
      - eval_time: 5m
        alertname: UnifiSiteDown
        exp_alerts:
          - exp_labels: { severity: critical, controller: alder, site: Shop, site_id: s1 }
            exp_annotations:
              summary: alder/Shop is down.
              description: 'Run: unifi fleet health -c alder'
      - eval_time: 15m
        alertname: UnifiSiteDegraded
        exp_alerts:
          - exp_labels: { severity: warning, controller: tern, site: Yard, site_id: s1 }
            exp_annotations:
              summary: tern/Yard is degraded.
              description: 'Run: unifi fleet health -c tern'
      - eval_time: 15m
        alertname: UnifiSitesNotChecked
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: 'Sites with no current health check: 1.'
              description: 'Run: unifi fleet health --cached'

  - name: the last worker stops
    interval: 1m
    input_series:
      - { series: 'unifi_workers{instance="a"}', values: 1x9 0x9 }
    alert_rule_test:
      - { eval_time: 9m, alertname: UnifiNoWorker, exp_alerts: [] }
      - eval_time: 16m
        alertname: UnifiNoWorker
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No unifi worker is running, or unifi cannot be scraped.
              description: 'Run: unifi worker status'

  - name: devices, ports and radios, each beside one that is well
    interval: 1m
    input_series:
      - series: unifi_device_poe_watts{controller="alder", site="Shop", device="Core"}
        values: 95x70
      - series: unifi_device_poe_budget_watts{controller="alder", site="Shop", device="Core"}
        values: 100x70
      - series: unifi_device_poe_watts{controller="alder", site="Shop", device="Edge"}
        values: 95x70
      - series: unifi_device_poe_budget_watts{controller="alder", site="Shop", device="Edge"}
        values: 400x70
      - series: unifi_port_receive_errors_total{controller="alder", site="Shop", device="Core", port="3"}
        values: 0+100x70
      - series: unifi_port_receive_errors_total{controller="alder", site="Shop", device="Core", port="4"}
        values: 90000x70
      - series: unifi_radio_airtime_ratio{controller="alder", site="Shop", device="Lobby", band="2.4"}
        values: 0.85x70
      - series: unifi_radio_airtime_ratio{controller="alder", site="Shop", device="Lobby", band="5"}
        values: 0.3x70
    alert_rule_test:
      - eval_time: 65m
        alertname: UnifiPoeBudgetNearlyUsed
        exp_alerts:
          - exp_labels: { severity: warning, controller: alder, site: Shop, device: Core }
            exp_annotations: { summary: Core at alder/Shop uses 95% of its PoE budget. }
      - eval_time: 65m
        alertname: UnifiPortErrors
        exp_alerts:
          - exp_labels:
              { severity: warning, controller: alder, site: Shop, device: Core, port: '3' }
            exp_annotations:
              summary: Port 3 of Core at alder/Shop has receive errors. Check its cable.
      - eval_time: 65m
        alertname: UnifiRadioBusy
        exp_alerts:
          - exp_labels:
              { severity: warning, controller: alder, site: Shop, device: Lobby, band: '2.4' }
            exp_annotations:
              summary: The 2.4 GHz channel of Lobby at alder/Shop is busy 85% of the time.
