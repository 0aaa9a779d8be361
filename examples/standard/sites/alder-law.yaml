select:
  sites:
    - { controller: alder-law, site: default }
vars:
  number: 12
  # A site's own file wins over the standard.
  resolver: 1.1.1.1
