import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeAll, describe, expect, it } from 'vitest';
import { Home, onCleanup, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { launchBrowser, skipBrowser } from './browser.ts';

const HOSTILE = `</title></td><img src=x onerror='document.title=1'><script>alert(1)</script>&amp;`;

let sim, home;
beforeAll(async () => {
  ({ sim, home } = await startFleet(
    {
      consoles: [
        {
          name: 'hosted',
          kind: 'self-hosted',
          sites: [{ name: 'Bakery' }, { name: 'Rival', offline: 1 }],
        },
        { name: 'kiosk', dead: true },
      ],
    },
    { UNIFI_MAX_RETRIES: '0' },
  ));
  const odd = { name: HOSTILE, modelCode: HOSTILE, firmware: HOSTILE, state: 'OFFLINE' };
  Object.assign(sim.device('hosted', 'Lobby AP', 'Bakery'), odd);
  await home.ok('site label Bakery -c hosted customer=bakery --confirm');
});

it("keeps one customer's report free of the others, and of our addresses", async () => {
  const { call } = openCaller(home);
  const { content, errors } = await call('fleet_report', { labels: { customer: 'bakery' } });
  expect(content).toContain('<h1>Bakery</h1>');
  expect(content).not.toMatch(/Rival|kiosk|hosted|127\.0\.0\.1/);
  expect(errors).toEqual([]);
});

it('is written even if a controller is dead, and names it with exit code 3', async () => {
  const { code, stdout, stderr } = await home.run('fleet report --out all.html');
  expect([code, stdout, stderr]).toEqual([
    3,
    expect.stringContaining('3 sites'),
    expect.stringContaining('kiosk'),
  ]);
  const page = readFileSync(join(home.directory, 'all.html'), 'utf8').replace(/\s+/g, ' ');
  expect(page).toContain('devices could not be listed: kiosk');
  expect(page).not.toContain('127.0.0.1');
});

it('uses no network with --cached', async () => {
  const { call } = openCaller(home);
  await call('fleet_report');
  sim.clearRequests();
  expect((await call('fleet_report', { cached: true })).content).toContain('Rival');
  expect(sim.requests).toEqual([]);
});

describe.skipIf(skipBrowser)('in a browser', () => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
    onCleanup(() => browser.close());
  });

  async function open(from, args) {
    const { body } = await from.json(['fleet', 'report', '--out', 'report.html', ...args]);
    const page = await browser.newPage({ offline: true });
    const events = [];
    page.on('request', (request) => events.push(request.url()));
    page.on('console', (message) => events.push(message.text()));
    const url = pathToFileURL(body.path).href;
    await page.goto(url);
    expect(events.filter((event) => !event.startsWith('data:image/'))).toEqual([url]);
    return page;
  }

  const cells = (page, section) =>
    page.$$eval(`#${section} tbody tr`, (rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.innerText.trim())),
    );

  it('shows hostile names as text', async () => {
    const page = await open(home, ['--label', 'customer=bakery', '--title', HOSTILE]);
    expect(await page.innerText('h1')).toBe(HOSTILE);
    expect(await page.title()).toContain(HOSTILE);
    expect(await cells(page, 'offline')).toEqual([
      [HOSTILE, 'Bakery', HOSTILE, expect.any(String)],
    ]);
    expect(await page.locator('img, script').count()).toBe(0);
  });

  it("draws the provider's logo, whose script and links do nothing", async () => {
    const active = `<script>console.log('ran')</script><image href="http://127.0.0.1:9/x.png"/>`;
    const logo = `<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30">${active}</svg>`;
    writeFileSync(join(home.directory, 'logo.svg'), logo);
    const page = await open(home, ['--cached', '--logo', 'logo.svg', '--provider', HOSTILE]);
    expect(await page.innerText('.provider b')).toBe(HOSTILE);
    expect(await page.$$eval('img', (all) => all.map((one) => one.naturalWidth))).toEqual([90]);
    expect(await page.locator('script').count()).toBe(0);
  });

  it("shows the demo's month as `fleet history` tells it, on a phone and on paper", async () => {
    const demo = new Home();
    const day = (ago) => new Date(Date.now() - ago * 86_400_000).toISOString().slice(0, 10);
    const args = ['--demo', '--since', day(28), '--until', day(0)];
    const page = await open(demo, args);
    const { data } = await demo.ok(['fleet', 'history', ...args]);

    const shown = (await cells(page, 'availability')).map((row) => parseFloat(row[2]));
    expect(shown).toEqual(data.map((row) => row.availability_percent));
    expect(Math.min(...shown)).toBeLessThan(100);
    expect(await cells(page, 'outages')).toHaveLength(data.flatMap((row) => row.outages).length);
    expect(await page.locator('.strip').first().locator('g').count()).toBe(28);
    const lines = await page.$$eval('.chart .mean', (paths) =>
      paths.map((path) => path.getBBox().width),
    );
    expect(lines.filter((width) => width > 300)).toHaveLength(data.length);
    expect(await cells(page, 'firmware')).not.toEqual([]);

    // 688 pixels is A4 less the margins.
    for (const [media, width] of [
      ['screen', 375],
      ['print', 688],
    ]) {
      await page.emulateMedia({ media });
      await page.setViewportSize({ width, height: 800 });
      expect(await page.evaluate(() => document.documentElement.scrollWidth), media).toBe(width);
    }
  });
});
