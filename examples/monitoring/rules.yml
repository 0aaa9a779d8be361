# Alert rules for unifi's /metrics. Add this file to `rule_files` in prometheus.yml.
# `without (instance)` makes one alert of the samples that every replica serves.
groups:
  - name: unifi-sites
    rules:
      - alert: UnifiSiteDown
        expr: |
          max without (instance, health) (unifi_site_health{health="down"}) == 1
          unless on (controller, console, site_id) unifi_site_muted == 1
        for: 3m
        labels: { severity: critical }
        annotations:
          summary: '{{ $labels.controller }}/{{ $labels.site }} is down.'
          description: 'Run: unifi fleet health -c {{ $labels.controller }}'

      - alert: UnifiSiteDegraded
        expr: |
          max without (instance, health) (unifi_site_health{health="degraded"}) == 1
          unless on (controller, console, site_id) unifi_site_muted == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.controller }}/{{ $labels.site }} is degraded.'
          description: 'Run: unifi fleet health -c {{ $labels.controller }}'

      - alert: UnifiSitesNotChecked
        expr: |
          count(
            max without (instance) (unifi_site_stale) == 1
            unless on (controller, console, site_id) unifi_site_muted == 1
          ) > 0
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Sites with no current health check: {{ $value }}.'
          description: 'Run: unifi fleet health --cached'

      # A token limited by labels gets no unifi_workers. Remove this rule if you scrape with one.
      - alert: UnifiNoWorker
        expr: absent(unifi_workers > 0)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: No unifi worker is running, or unifi cannot be scraped.
          description: 'Run: unifi worker status'

  # These need UNIFI_METRICS_DETAIL=devices,ports,radios.
  - name: unifi-devices
    rules:
      - alert: UnifiPoeBudgetNearlyUsed
        expr: max without (instance) (unifi_device_poe_watts / unifi_device_poe_budget_watts) > 0.9
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.device }} at {{ $labels.controller }}/{{ $labels.site }} uses {{ $value | humanizePercentage }} of its PoE budget.'

      - alert: UnifiPortErrors
        expr: max without (instance) (increase(unifi_port_receive_errors_total[1h])) > 1000
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'Port {{ $labels.port }} of {{ $labels.device }} at {{ $labels.controller }}/{{ $labels.site }} has receive errors. Check its cable.'

      - alert: UnifiRadioBusy
        expr: max without (instance) (unifi_radio_airtime_ratio) > 0.8
        for: 1h
        labels: { severity: warning }
        annotations:
          summary: 'The {{ $labels.band }} GHz channel of {{ $labels.device }} at {{ $labels.controller }}/{{ $labels.site }} is busy {{ $value | humanizePercentage }} of the time.'
