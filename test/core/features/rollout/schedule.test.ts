import { describe, expect, it } from 'vitest';
import { parseStart } from '../../../../src/core/features/rollout/window.ts';
import { EVERYWHERE, failure, openFleet, shops, sitesOf, staffOf } from './support.ts';

const HIDE = { ...EVERYWHERE, broadcast_id: 'Staff', hidden: true };
const hiddenAt = (sim) => sitesOf(sim).map((site) => staffOf(site).hideName);

describe('--at', () => {
  it.each([
    ['02:00', undefined, '2026-03-29T02:00:00Z'],
    ['02:00', 'Asia/Kolkata', '2026-03-28T20:30:00Z'],
    // That night, London's clocks skip from 01:00 to 02:00.
    ['01:30', 'Europe/London', '2026-03-30T00:30:00Z'],
    ['2026-07-01 02:00', 'Europe/London', '2026-07-01T01:00:00Z'],
    ['2026-07-01T02:00', undefined, '2026-07-01T02:00:00Z'],
    ['2026-07-01T02:00-04:00', 'Europe/London', '2026-07-01T06:00:00Z'],
  ])('reads %s in %s', (text, zone, moment) => {
    expect(parseStart(text, zone, Date.parse('2026-03-28T12:00:30Z'))).toBe(Date.parse(moment));
  });

  it('leaves it to the worker, on SQLite, which starts nothing before its time', async () => {
    const { sim, home, apply, until } = await openFleet(shops(3));
    const at = (name, time) => ({ ...HIDE, all_controllers: false, sites: [name], at: time });
    const later = await apply('update_wifi_broadcast', at('shop-3', '2h'));
    expect((await failure(apply('undo', {}))).hint).toContain('rollout abort');
    const soon = await apply('update_wifi_broadcast', at('shop-1', '0.5s'));
    expect([later, soon]).toMatchObject(Array(2).fill({ state: 'queued', exit: 0 }));
    expect(hiddenAt(sim)).toEqual([false, false, false]);

    const worker = home.start('worker');
    await until({ id: soon.id, state: 'completed' });
    worker.child.kill('SIGTERM');
    await worker.done;
    expect(hiddenAt(sim)).toEqual([true, false, false]);
    expect((await apply('abort_rollout', { rollout_id: later.id })).state).toBe('aborted');
  });

  it.each(['2020-01-01', 'tonight', '25:00'])('refuses %s', async (at) => {
    const { apply } = await openFleet(shops(1));
    expect((await failure(apply('update_wifi_broadcast', { ...HIDE, at }))).code).toBe(
      'invalid_input',
    );
  });
});

describe('--timezone site', () => {
  const hour = (offset) => String((new Date().getUTCHours() + 24 + offset) % 24).padStart(2, '0');
  const NOW_IN_UTC = { window: `${hour(-1)}:00-${hour(2)}:00`, timezone: 'site' };

  it("opens the window by each site's own clock", async () => {
    const { sim, apply, until } = await openFleet({
      accounts: [{ name: 'cloud', consoles: [{ name: 'kiosk' }] }],
      consoles: [...shops(2), { name: 'shop-3', labels: { timezone: 'UTC' } }],
    });
    for (const site of sitesOf(sim)) site.timezone = 'UTC';
    for (const name of ['shop-1', 'shop-3']) sim.site(name).timezone = 'Asia/Tokyo';
    const stop = new AbortController();
    const running = apply(
      'update_wifi_broadcast',
      { ...HIDE, ...NOW_IN_UTC },
      { signal: stop.signal },
    );
    await until({
      counts: { verified: 3 },
      detail: expect.stringContaining("each site's own time"),
    });
    stop.abort();
    const waiting = (await running).data.filter(({ state }) => state === 'untouched');
    expect(waiting).toMatchObject([{ controller: 'shop-1' }]);
  });

  it('names a site whose zone is not known, and does not guess it', async () => {
    const { sim, apply } = await openFleet(shops(2));
    sim.site('shop-1').timezone = 'UTC';
    sim.site('shop-2').timezone = '';
    const { exit } = await apply('update_wifi_broadcast', { ...HIDE, ...NOW_IN_UTC });
    expect([exit, hiddenAt(sim)]).toEqual([3, [true, false]]);
  });
});
