// How operators talk, against how tools are named. It serves every tool, with or without examples.

/** Each key is a word of the catalogue; its value lists what people say instead. */
const table = (lists: Record<string, string>) =>
  Object.entries(lists).map(([word, said]) => [word, said.split(', ')] as const);

/** Verbs that ask for a change. A request that has one is probably not after a read. */
export const CHANGE_VERBS = table({
  create:
    'add, new, make, set up, setup, issue, generate, spin up, build, define, provision, need a, want a, print, mint, give, we need, carve out, stand up, put up, establish',
  update:
    'change, edit, modify, rename, set, turn on, turn off, switch on, switch off, enable, disable, adjust, configure, tweak, alter, fix, reset, increase, decrease, raise, lower, extend, widen, shorten, bump, swap, different, hide, toggle, shut down, put, make, correct, amend, repoint, renumber, expand, shrink, bigger, smaller, louder, quieter, deactivate, activate, pause, should be',
  delete:
    'remove, drop, get rid of, erase, destroy, purge, wipe, clear, clean up, scrap, bin, ditch, trash, kill, nuke, tear down, take down, take out, no longer, any more, anymore, close, cancel, revoke, retire, void, tidy up, can go, do not need, not needed, eliminate, dump, prune, axe, get rid, rip out',
  remove:
    'delete, forget, offboard, decommission, get rid of, retire, unadopt, take out, take off, ditch, drop, no longer, unregister, take away',
  register: 'add, onboard, enrol, enroll, hook up, take on, took on, new',
  restart:
    'reboot, bounce, reload, reset, power cycle, off and on, frozen, hung, stuck, unresponsive, locked up, kick, cycle, stopped responding, acting up, playing up, misbehaving, crashed',
  cycle:
    'bounce, reset, reboot, restart, off and on, unplug, frozen, hung, replug, flap, power off, cut power, kill power',
  upgrade: 'patch, flash, update, up to date',
  reconnect: 'kick, disconnect, deauth, boot, bump, rejoin, reassociate, knock off',
  block:
    'ban, blacklist, blocklist, keep off, quarantine, deny, bar, lock out, shut out, cut off, prevent, forbid, wall off, must not, should not, not let, not allowed, not be able, disallow, restrict, keep out, keep away, stop from, keep from, no access, no internet, blackhole, filter out',
  allow: 'permit, let through, whitelist, be able to',
  unblock: 'unban, let back, allow back, back on, whitelist, readmit',
  suspend: 'cut off, pause, freeze',
  undo: 'revert, roll back, rollback, reverse, put back, take back, go back, oops, mistake, whoops, undone, accident, accidentally, change back, bring back, did not mean, how it was, the way it was, unwind',
  restore: 'recover, go back, roll back, put back',
  locate: 'blink, flash, identify',
  mute: 'silence, snooze, stop alerting, acknowledge, ack, suppress, ignore, quiet, hush, shut up, stop nagging, stop paging, stop bugging, stop telling, pause alerts',
  unmute: 'start alerting, alert again, unsilence, unsnooze',
  attach: 'link, assign, associate',
  detach: 'unlink, unassign',
  abort: 'cancel, stop, halt, kill, call off, abandon, bail, pull the plug',
  revoke:
    'cancel, invalidate, kill, withdraw, take away, void, leaked, compromised, stolen, expire',
  resume:
    'continue, reactivate, restore, carry on, unpause, unsuspend, reinstate, retry, keep going, pick up, back on',
  adopt: 'provision, claim, onboard, enrol, enroll',
  move: 'reorder, reposition, transfer, relocate, shift',
  rename: 'call, relabel, new name',
  rotate: 'change, replace, renew, reset, cycle',
  replace: 'swap, rma, exchange',
  authorize: 'authorise, approve, grant, let in, admit',
  unauthorize: 'unauthorise, deauthorize, deauthorise, log out, sign out',
  approve: 'sign off, say yes, go ahead',
  deny: 'reject, refuse, decline, turn down',
  apply: 'push, deploy, enforce, roll out',
  invite: 'add, give, grant',
  import: 'bulk load, bulk add',
  stop: 'halt, end, silence, quiet, turn off, shut off, shut up',
  start: 'begin, kick off, launch',
  arm: 'activate',
  disarm: 'deactivate, unset',
  unlock: 'open, buzz in, let in',
  deactivate: 'disable, suspend, offboard',
  trust: 'accept, pin',
  select: 'switch to, change to, work on, work with',
});

export const OTHER_WORDS = table({
  // Reading.
  list: 'show, all, any, enumerate, display, which, what, how many, see, pull up, every',
  get: 'show, details, inspect, view, info, information, tell me about, look at, check, what, pull up',
  find: 'where, locate, look up, lookup, look for, search, track down, trace, hunt, plugged in, plugged into, mac',
  search: 'find, look for, look up',
  export: 'dump, download, save, spreadsheet, csv',
  download: 'fetch, grab, pull, save',
  compare:
    'versus, vs, side by side, differ, difference, rank, odd one, biggest, largest, smallest, against, stack up, best, worst',
  diff: 'drift, differ, difference, deviate, wander, match, out of line, compliant',
  validate: 'lint, syntax, valid',
  verify: 'tamper, intact, integrity, prove',
  diagnose:
    'troubleshoot, debug, investigate, why, what is wrong, keeps disconnecting, bad, patchy, slow, sluggish, laggy, not working, cannot connect, cannot reach, keeps dropping, flaky, complain, buffering, poor, terrible',
  tail: 'watch, follow, live, real time, listen, notify me, let me know',
  review: 'audit, assess, posture, hardening, vulnerable, vulnerability, insecure, risk, weak',
  top: 'most, heaviest, hog, hogging, using up, biggest, talkers, eating',
  status: 'progress, how far, going, finished, done, state',
  history: 'past, trend, over time, timeline, last week, last month, earlier, previously',
  usage: 'most, how often, popular',
  statistics:
    'stats, cpu, memory, ram, load, busy, utilisation, utilization, throughput, overloaded, figures, numbers, performance, processor, maxed out, uptime, strain, stressed',
  report: 'summary, write up, pdf, document, qbr, printable, recap, overview',
  order: 'priority, precedence, sequence, above, below, before, ahead of',
  maintenance: 'refurbishment, renovation, planned work, building work',
  motion: 'movement, moving, walks, walking, intruder, prowler',
  schedule: 'automatic, nightly, timetable, hours',

  // The fleet and its state.
  fleet:
    'everywhere, anywhere, every site, all sites, each site, all controllers, every controller, all customers, every customer, all locations, all branches, all shops, all stores, estate, across, altogether, in total, company wide, everything',
  site: 'customer, location, branch, office, premises, shop, store, tenant, venue, campus, property, clinic, school, hotel, warehouse, cafe, restaurant, gym, factory, depot, dentist, surgery, church, library, bakery, hq, headquarters, head office, place, building, facility',
  controller: 'console, cloud key, cloudkey, dream machine, udm, self hosted, instance',
  host: 'console',
  cloud: 'ui com, site manager, ubiquiti account',
  health:
    'down, offline, outage, broken, status, unreachable, problem, trouble, issue, ok, okay, fine, alright, healthy, unhealthy, degraded, wrong, on fire, dead, dark, attention, all good, all well, worry, red, green, alive, up and running, not responding, die, died, failing, faulty, fault, struggling',
  outage:
    'downtime, go offline, went offline, go down, went down, drop out, dropout, incident, blip, interruption, gone offline, gone down, been down, was down, come back, came back, fell over, cut out',
  availability: 'uptime, sla, reliable, reliability, nines, percent, stable, stability, dependable',
  version:
    'firmware, outdated, out of date, up to date, release, behind, software, old, latest, newest, current, running',
  firmware: 'software, patch, updates',
  inventory: 'assets, serial, stock, hardware, equipment, end of life, eol',
  label: 'tag, group, mark, categorise, categorize',
  rollout: 'roll out, deployment, wave, canary, staged, upgrade',
  alarm: 'alert, warning, error, critical, severe, flagged',
  alert: 'notification, notify, page, paging, nag, alarm',
  channel: 'slack, teams, pagerduty, ntfy, email',
  log: 'happened, events, activity, syslog',
  audit:
    'who changed, who did, who deleted, who made, who created, who added, who removed, who touched, who turned, who disabled, who restarted, who blocked, what did, trail, blame, messed with, fiddled, fiddling, meddled, responsible, by whom, who modified, who opened, who renamed, who edited, who rebooted, who broke',
  config: 'configuration, standard, baseline, template, golden, yaml, as code',
  backup: 'back up, backed up, copy, unf, restore point, save config, save the config, snapshot',
  approval: 'sign off, awaiting, permission',
  admin: 'administrator, login, log in, sign in, account, technician, permissions, privileges',
  token: 'api key, read only, bearer, service account',
  certificate: 'cert, tls, ssl, fingerprint, self signed, https',
  credential: 'login, password, api key, secret',
  store: 'database, db, sqlite',
  upstream: 'mcp server',
  api: 'endpoint, raw, curl, rest',
  tool: 'command',

  // Network.
  device:
    'ap, aps, access point, wap, switch, router, gateway, udm, usw, uap, usg, ucg, uxg, u6, u7, dream machine, hardware, gear, kit, equipment, unit, box',
  client:
    'laptop, phone, printer, station, endpoint, tablet, pc, computer, desktop, workstation, machine, iphone, ipad, android, macbook, chromebook, tv, xbox, playstation, nas, till, scanner, gadget, thermostat, user, people, person, someone, somebody, anyone, anybody, everyone, who is on, who is connected, who is online, who is using, mac, device, mobile, smartphone, handset, kindle, console, chromecast, sonos, roku, echo, alexa, raspberry pi, terminal, card reader, card machine, kiosk, guy, kid, employee, student',
  connected: 'online, joined, attached, associated',
  pending: 'unadopted, waiting, awaiting, new, unclaimed',
  wifi: 'ssid, wlan, wireless, wireless network, wpa, wpa2, wpa3',
  passphrase: 'password, psk, key, passcode, pw',
  password: 'passphrase, psk, key, passcode, pw',
  network: 'vlan, subnet, lan, segment, dhcp, ip range, address range, cidr',
  dhcp: 'lease, pool, scope, ip range, address range, hand out',
  dns: 'hostname, domain, cname, resolve, a record, name server, nameserver, lookup, fqdn',
  ddns: 'dynamic dns, dyndns, duckdns, no ip',
  reservation:
    'static ip, fixed ip, static address, fixed address, same ip, same address, permanent ip, reserve, static lease',
  route: 'routing, next hop',
  nat: 'masquerade, snat, dnat, address translation',
  wan: 'internet, uplink, isp, broadband, line, provider, fibre, fiber, circuit, public ip, external ip',
  isp: 'internet, provider, broadband, line',
  internet: 'wan, broadband, isp',
  failover:
    'failed over, fail over, backup line, backup link, backup connection, lte, 4g, starlink, secondary',
  latency: 'ping, lag, jitter, delay, slow, unstable, packet loss, dropping packets, choppy',
  traffic: 'bandwidth, data, throughput, gigabytes',
  limit: 'throttle, cap, restrict, shape, qos',
  speed: 'bandwidth, fast, mbps, speedtest',
  firewall:
    'traffic, inter vlan, talk to, talking to, reach, geo, inbound, outbound, website, youtube, facebook, tiktok, netflix, social media, from the internet, wall off, walled off, segregate, between vlans, between networks, communicate',
  policy: 'rule',
  rule: 'policy',
  acl: 'access list, access control list',
  forward:
    'open port, open a port, expose, from outside, from the outside, from the internet, to the world, pinhole, nat, rdp, remote desktop, publish, hole, punch, externally, from home, reachable, incoming, map port, outside world',
  matching: 'address group, ip group, port group, firewall group, allowlist, ip list',
  vpn: 'wireguard, openvpn, ipsec, l2tp, teleport, remote access, from home',
  radius: '802 1x, dot1x, eap',
  lag: 'lacp, bond, port channel, etherchannel, link aggregation',
  port: 'socket, jack, interface, ethernet, cable, trunk, sfp',
  poe: 'power, watts',
  radio: 'channel, band, ghz, airtime, interference, transmit power, tx power, rf, congested',
  neighbours: 'neighbors, rogue, nearby, next door',
  topology: 'diagram, map, tree, wiring, cabled, layout',
  setting: 'ntp, snmp, syslog, upnp, ssh, time zone, timezone, time server, option, preference',
  threat: 'intrusion, attack, ids, malware, hacked, suspicious',
  security: 'secure, insecure, safe, vulnerable, risk',
  guest: 'visitor, captive portal, splash page, portal',
  voucher:
    'guest pass, guest code, wifi code, access code, day pass, passes, codes, ticket, coupon',

  // Other products.
  protect: 'camera, cctv, surveillance, nvr',
  camera: 'cctv, cam, video, footage, doorbell, ptz, webcam',
  snapshot: 'picture, photo, image, screenshot, frame, pic, shot, still image, look like',
  stream: 'rtsp, rtsps, feed, vlc',
  nvr: 'recorder, dvr, unvr',
  sensor: 'temperature, humidity, leak, hot, cold, warm, detector, battery',
  light: 'floodlight, lamp, spotlight',
  relay: 'gate, barrier, garage',
  mic: 'microphone, audio',
  door: 'entrance, lock',
  emergency: 'lockdown, lock down, evacuate, evacuation',
  carrier: 'subscriber, billing, tariff',
  subscriber: 'customer, paid, unpaid, payment, bill, invoice, overdue',
  plan: 'package, tariff, tier',
  mobility: 'mobile router, lte router, 4g router, cellular, sim, umr, vehicle, van, truck, bus',
  innerspace: 'floor plan, floorplan, floor, building map, blueprint',
  sdwan: 'sd wan, site magic',
});

export const STOP_WORDS = new Set(
  (
    'a about again also am an and any are as at be been being but by can could did do does for from ' +
    'had has have he her here hey hi him his how i if in into is it its just let like me my need ' +
    'not now of on one or our please quick really right she should so some than thanks that the ' +
    'their them then there these they this those to too us very want was we were what when which ' +
    'whether will with would you your'
  ).split(' '),
);
