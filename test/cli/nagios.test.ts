import { expect, it } from 'vitest';
import { Home, startFleet } from '../support/cli.ts';

const { sim, home } = await startFleet(
  {
    consoles: [
      { name: 'office' },
      { name: 'depot', sites: [{ name: 'Dock | x=1\nUNIFI OK', offline: 1 }] },
      { name: 'lost' },
    ],
  },
  { UNIFI_MAX_RETRIES: '0' },
);

async function check(flags, where = home) {
  const { code, stdout } = await where.run(`fleet health --output nagios ${flags}`.trim());
  return { code, lines: stdout.trimEnd().split('\n') };
}

it('is UNKNOWN, never OK, before anything has been checked', async () => {
  expect(await check('--cached -c office')).toMatchObject({ code: 3 });
});

it('reports a healthy site in one line, with performance data', async () => {
  const { code, lines } = await check('-c office');
  expect([code, lines.length]).toEqual([0, 1]);
  expect(lines[0]).toMatch(
    /^UNIFI OK - 1 site: 1 ok \| sites_down=0;;;0;1 sites_degraded=0;;;0;1 sites_unknown=0;;;0;1 sites_ok=1;;;0;1 sites_muted=0;;;0;1 devices_online=4;;;0;4 clients=\d+;;;0$/,
  );
});

it("warns of a degraded site, and keeps the site's name as text", async () => {
  const { code, lines } = await check('-c depot');
  expect([code, lines.length]).toEqual([1, 2]);
  expect(lines[0]).toMatch(/^UNIFI WARNING - 1 site: 1 degraded \|/);
  expect(lines[1]).toMatch(/^depot\/Dock \/ x=1 UNIFI OK is degraded: [^|]+$/);
});

it('is CRITICAL for a site that is down, whatever the filter, until it is muted', async () => {
  await check('-c lost');
  sim.console('lost').faults.reply = { status: 503, body: {} };
  expect(await check('--health ok')).toMatchObject({ code: 2 });
  await home.ok('site mute default -c lost --until 1h --reason refit --confirm');
  const { code, lines } = await check('');
  expect([code, lines[0]]).toEqual([1, expect.stringContaining('1 degraded, 1 ok, 1 muted')]);
});

it.each([
  ['an unknown controller', '-c nowhere', home],
  ['a mistyped flag', '--cahced', home],
  ['an empty registry', '', new Home()],
  ['a bad token', '', new Home({ UNIFI_TOKEN: 'nonsense' })],
])('reports %s as UNKNOWN, on stdout', async (_, flags, where) => {
  const { code, lines } = await check(flags, where);
  expect([code, lines[0]]).toEqual([3, expect.stringMatching(/^UNIFI UNKNOWN - \S/)]);
});
