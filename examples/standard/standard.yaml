# The standard for the demo fleet's southern customers. Whatever it leaves out is left alone.
select:
  labels: { region: south }
vars:
  resolver: 9.9.9.9
  # From a label, so that a new site needs no file of its own.
  number: ${labels.number}

networks:
  Office:
    vlan: 20
    dns: ['${resolver}']
  Tills:
    vlan: 70
    subnet: 10.${number}.70.1/24

wifi:
  Staff:
    network: Office
    passphrase: env:STAFF_PSK

firewall_policies:
  - name: No telnet
    from: Internal
    to: External
    action: block
    protocol: tcp
    ports: [23]

# The same rule, for sites that have the legacy firewall.
firewall_rules:
  - name: No telnet
    ruleset: WAN_OUT
    action: drop
    protocol: tcp
    fields: { dst_port: '23' }

settings:
  ntp:
    ntp_server_1: time.example.com
