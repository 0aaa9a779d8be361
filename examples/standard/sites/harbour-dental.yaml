select:
  sites:
    - { controller: harbour-dental, site: default }
vars:
  number: 11
