// Findings, drift and changes in a report, and one report for each customer.
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { calendarOf } from '../../../../src/core/features/report/calendar.ts';
import { Settings } from '../../../../src/core/platform/settings/settings.ts';
import { recordAdminActivity } from '../../../../src/simulator/console/classic/log.ts';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { remoteHome, serveRuntime } from '../../../support/remote.ts';
import { takeSnapshot } from '../config/take-snapshot.ts';
import { openFleet } from '../rollout/support.ts';

const ESCAPING = '../../Rival & Co';
const STANDARD =
  'select: all\nnetworks:\n  Office: {dns: [9.9.9.9]}\nwifi:\n  Staff: {passphrase: env:UNSET_PSK}\n';

const { sim, home, call, apply, runtime } = await openFleet(
  [
    {
      name: 'hosted',
      sites: [
        { name: 'Bakery', outdated: ['Gateway', 'Lobby AP'] },
        { name: 'Rival', devices: 5 },
        { name: 'Spare' },
      ],
    },
    { name: 'kiosk', dead: true, labels: { customer: 'kiosk' } },
  ],
  { UNIFI_MAX_RETRIES: '0', MCP_SERVER_PORT: '0' },
);
const [bakery, rival] = ['Bakery', 'Rival'].map((site_id) => ({ controller: 'hosted', site_id }));
await call('fleet_health');
await apply('label_site', { ...bakery, labels: { customer: 'bakery' } });
await apply('label_site', { ...rival, labels: { customer: ESCAPING } });
await takeSnapshot(runtime, 'hosted');
await apply('update_wifi_broadcast', {
  ...bakery,
  broadcast_id: 'Staff',
  passphrase: 'correct horse battery',
  isolated: true,
});
await apply('update_network', { ...rival, network_id: 'Office', domain: 'rival.example' });
await call('restart_device', { ...bakery, device_id: 'Lobby AP', dry_run: true });
await apply('move_device', { ...bakery, device_id: 'Dock switch', to: 'Rival' });
await apply('accept_finding', {
  ...bakery,
  check: 'outdated-firmware',
  subject: 'Gateway',
  until: '30d',
  reason: 'Booked for <March>',
});
wifiOf(sim.site('hosted', 'Bakery')).find(({ name }) => name === 'Guest').enabled = false;
recordAdminActivity(sim.site('hosted', 'Bakery'), 'Robin', 'Guest');
await takeSnapshot(runtime, 'hosted');

const textOf = (markup) => markup.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');
const section = (page, id) => textOf(page.split(`<section id="${id}">`)[1].split('</section>')[0]);
const reportOn = async (customer, input = {}) =>
  (await call('fleet_report', { labels: { customer }, ...input })).content;

describe('findings', () => {
  it('gives the open ones, and the accepted ones with their reason', async () => {
    const [open, accepted] = section(await reportOn('bakery'), 'security').split(
      'Known and accepted',
    );
    expect(open).toContain('Low Bakery Lobby AP: It runs');
    expect(open).not.toContain('Gateway:');
    expect(accepted).toMatch(
      /Medium Bakery Gateway: It runs .* Booked for &lt;March&gt; Accepted until/,
    );
    expect(accepted).toContain('Firmware updates 1 finding 1 accepted');
  });

  it("judges a shared controller's own settings only in a report on all its sites", async () => {
    expect(section(await reportOn('bakery'), 'security')).toContain(
      'Number of administrators Not checked',
    );
    const { content } = await call('fleet_report', { controllers: ['hosted'] });
    expect(section(content, 'security')).toContain('Number of administrators Nothing found');
  });

  it.each([
    ['kiosk', {}, 'could not be reached'],
    ['bakery', { cached: true }, 'made from stored data'],
  ])('shows no pass for %s with %j', async (customer, input, why) => {
    const page = await reportOn(customer, input);
    for (const id of ['security', 'faults']) {
      expect(section(page, id)).toContain(why);
      expect(section(page, id)).not.toMatch(/nothing (was )?found/i);
    }
    expect(textOf(page)).toContain('Security findings – Not checked');
  });

  it('can be left out', async () => {
    expect(await reportOn('bakery', { findings: false })).not.toMatch(/Security review|findings/i);
  });
});

it("lists our changes once and other people's by name, with no secret and no preview", async () => {
  const changes = section(await reportOn('bakery', { provider: 'Northwind' }), 'changes');
  expect(changes).toContain('Update Wi-Fi network Guest Enabled: on → off Robin');
  expect(changes).toMatch(/Update Wi-Fi network Staff .*Passphrase changed.* Northwind/);
  expect(changes.match(/Staff/g)).toHaveLength(1);
  expect(changes).toContain('Move Dock switch to another site');
  expect(changes).toContain('tracked for only part of the period');
  expect(changes).not.toMatch(/correct horse|Restart|Delete port|Accept|Label/);

  const earlier = await reportOn('bakery', { until: '1h', findings: false });
  expect(section(earlier, 'changes')).toContain('No change was recorded');
});

it('counts days from midnight in the time zone, across a change of the clocks', () => {
  const settings = new Settings({});
  const { period, bars, dateAndTime } = calendarOf(
    { since: '2025-03-08', until: '2025-03-11', timezone: 'America/New_York' },
    settings,
  );
  expect(new Date(period.since).toISOString()).toBe('2025-03-08T05:00:00.000Z');
  expect(bars.map(({ label, since, until }) => [label, (until - since) / 3_600_000])).toEqual([
    ['8 Mar', 24],
    ['9 Mar', 23],
    ['10 Mar', 24],
  ]);
  expect(dateAndTime(period.until)).toBe('11 Mar 2025, 00:00');
});

it.each([
  [{ timezone: 'Mars/Olympus' }, 'expected a time zone'],
  [{ since: 'March' }, 'is not a time'],
  [{ logo: btoa('<html><script>alert(1)</script>') }, 'not a PNG'],
  [{ logo: btoa('\x89PNG'.padEnd(600_000)) }, 'over 512 KB'],
  [{ per_label: 'constructor' }, 'No selected site has a label named'],
  [{ cached: true, documents: { 'a.yaml': STANDARD } }, 'without asking the controllers'],
])('refuses bad input %# before any request', async (input, message) => {
  sim.clearRequests();
  await expect(call('fleet_report', input)).rejects.toThrow(message);
  expect(sim.requests).toEqual([]);
});

it('does not save HTML as a PDF', async () => {
  expect((await home.fails('fleet report --out report.PDF')).hint).toContain('print it');
  expect(existsSync(join(home.directory, 'report.PDF'))).toBe(false);
});

describe('a report for each customer', () => {
  it("is written through a server from the caller's files, and holds nothing of another", async () => {
    const { token } = await apply('create_api_token', { name: 'reader', role: 'viewer' });
    const laptop = remoteHome(await serveRuntime(runtime), token);
    writeFileSync(join(laptop.directory, 'standard.yaml'), STANDARD);
    writeFileSync(join(laptop.directory, 'logo.gif'), 'GIF89a');
    const { code, body } = await laptop.json(
      'fleet report --per-label customer --config standard.yaml --logo logo.gif --out out/march',
    );
    expect(body.error).toBeUndefined();
    expect([code, body.unlabelled, body.errors.length]).toEqual([3, 1, 1]);

    const folder = join(laptop.directory, 'out/march');
    const files = ['bakery.html', 'kiosk.html', expect.stringMatching(/^rival-co\.\w{8}\.html$/)];
    expect(readdirSync(folder).sort()).toEqual(files);
    expect(body.reports.map(({ value }) => value)).toEqual(['bakery', 'kiosk', ESCAPING]);
    const [ofBakery, ofKiosk, ofRival] = body.reports.map(({ file }) =>
      readFileSync(join(folder, file), 'utf8'),
    );
    expect(ofBakery).not.toMatch(/rival|kiosk|Spare|hosted|standard\.yaml|127\.0\.0\.1/i);
    expect(ofRival).not.toMatch(/bakery|kiosk|Spare|Robin|Booked/i);
    expect(ofKiosk).not.toMatch(/bakery|rival|127\.0\.0\.1/i);
    expect(ofRival).toContain('rival.example');
    expect(ofBakery).toContain(`src="data:image/gif;base64,${btoa('GIF89a')}"`);
    expect(section(ofBakery, 'drift')).toMatch(
      /Bakery Network Office DNS 9\.9\.9\.9 not set .*secrets were not compared/,
    );
    expect(section(ofKiosk, 'drift')).toContain('could not be read: kiosk');
  });

  it('follows no link out of the folder', async () => {
    mkdirSync(join(home.directory, 'linked'));
    symlinkSync('../outside.html', join(home.directory, 'linked/bakery.html'));
    const { code } = await home.fails('fleet report --per-label customer --cached --out linked');
    expect([code, existsSync(join(home.directory, 'outside.html'))]).toEqual(['conflict', false]);
  });
});
