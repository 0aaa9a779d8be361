import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { buildingOf, FLOOR_IMAGE } from '../../../../src/simulator/console/innerspace/index.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { pluck, startAccount } from './support.ts';

const console_id = 'Juniper Hotel';

test('the reads work through the connector and on a local console', async () => {
  const consoles = [{ name: 'office', applications: ['network', 'innerspace'] }];
  const { call, home, sim } = await startAccount({ fleet: { consoles } });
  await home.import([sim.controller('office')]);
  for (const where of [{ controller: 'default', console_id }, { controller: 'office' }]) {
    const names = async (what) => pluck(await call(`list_innerspace_${what}`, where), 'name');
    expect(await names('floor_plans')).toEqual(['Ground floor', 'First floor']);
    expect(await names('switches')).toEqual(['Core switch', 'Dock switch']);
    expect(await names('inventory')).toEqual(['Gateway']);
    expect((await call('list_innerspace_access_points', where)).data).toMatchObject([
      { name: 'Lobby AP', floor_plan_name: 'Ground floor' },
    ]);
    expect((await call('get_innerspace_project', { ...where, mode: '2D' })).plans).toHaveLength(2);
  }
});

test('a site goes by any of its names, and a mistyped one is no empty list', async () => {
  const { call, fails, sim } = await startAccount();
  const { id, legacyId } = sim.site('hotel');
  for (const site_id of ['default', console_id, legacyId, id]) {
    expect((await call('list_innerspace_switches', { console_id, site_id })).count).toBe(2);
  }
  const error = await fails('list_innerspace_switches', { console_id, site_id: 'Juniper Hotl' });
  expect(error.hint).toBe('Did you mean Juniper Hotel?');
});

test.each(['id', 'legacyId'])(
  'a site is found where InnerSpace knows it by its %s',
  async (kind) => {
    const { call, sim } = await startAccount();
    const site = sim.site('hotel');
    buildingOf(sim.console('hotel')).siteId = site[kind];
    const { data } = await call('list_innerspace_access_points', { console_id });
    expect(data).not.toEqual([]);
    for (const site_id of [site.legacyId, site.id, 'default']) {
      expect((await call('list_innerspace_access_points', { console_id, site_id })).data).toEqual(
        data,
      );
      const plans = await call('list_innerspace_floor_plans', { console_id, site_id });
      expect(pluck(plans, 'site_id')).toEqual([site[kind], site[kind]]);
    }
  },
);

test('an id that only InnerSpace knows is sent as it is', async () => {
  const { call, sim } = await startAccount();
  const site_id = (buildingOf(sim.console('hotel')).siteId = 'ab'.repeat(12));
  expect((await call('list_innerspace_switches', { console_id, site_id })).count).toBe(2);
});

test('a console without InnerSpace says so', async () => {
  const { fails } = await startAccount();
  const error = await fails('list_innerspace_floor_plans', { console_id: 'Kettle Cafe' });
  expect(error.message).toMatch(/Kettle Cafe does not run InnerSpace/);
});

describe('a download', () => {
  const line = `innerspace asset download "Ground floor" --console "${console_id}"`;
  const saved = (home) =>
    readdirSync(home.directory).filter((name) => !/^(data|config|cache)$/.test(name));

  test('lands where --out says, whatever the server calls it', async () => {
    const { home, sim } = await startAccount();
    sim.transform((reply, { path }) => {
      if (!path.includes('/assets/')) return;
      reply.headers = {
        ...reply.headers,
        'content-disposition': 'attachment; filename="theirs.png"',
      };
    });
    expect((await home.fails(line)).exit).toBe(2);
    expect(await home.ok(`${line} --out mine.png`)).toMatchObject({ bytes: FLOOR_IMAGE.length });
    expect(saved(home)).toEqual(['mine.png']);
    expect(readFileSync(join(home.directory, 'mine.png'))).toEqual(FLOOR_IMAGE);
  });

  test('streams: it is on disk before it ends, and exempt from the reply limit', async () => {
    const { home, sim } = await startAccount({ env: { UNIFI_MAX_REPLY_MB: '1' } });
    const chunk = Buffer.alloc(2_000_000, 7);
    let finish;
    const allowed = new Promise((resolve) => (finish = resolve));
    async function* stream() {
      yield chunk;
      await allowed;
      yield chunk;
    }
    sim.transform((reply, { path }) =>
      path.includes('/assets/') ? { ...reply, stream: stream() } : undefined,
    );
    const saving = home.ok(`${line} --out big.png`);
    const sizes = () => saved(home).map((name) => statSync(join(home.directory, name)).size);
    await expect.poll(sizes, { timeout: 60_000 }).toEqual([chunk.length]);
    finish();
    expect((await saving).bytes).toBe(2 * chunk.length);
  });

  test('that is cut off leaves the earlier file as it was', async () => {
    const { home, sim } = await startAccount();
    const path = home.file('plan.png', 'earlier');
    const half = { status: 200, headers: { 'content-type': 'image/png' }, body: 'x'.repeat(9000) };
    sim.failNext({ path: '/assets/' }, { reply: half, cutOff: true }, 9);
    const error = await home.fails(`${line} --out plan.png`);
    expect(error.exit).toBe(1);
    expect(error.code).not.toBe('internal');
    expect([saved(home), readFileSync(path, 'utf8')]).toEqual([['plan.png'], 'earlier']);
  });

  test("follows neither a file name nor the server's URL out of the assets", async () => {
    const { call, fails, sim } = await startAccount();
    const asset = { console_id, plan_id: 'Ground floor' };
    for (const filename of ['../project', '..', 'a\\b']) {
      expect((await fails('download_innerspace_asset', { ...asset, filename })).code).toBe(
        'invalid_input',
      );
    }
    expect(sim.requests).toEqual([]);
    buildingOf(sim.console('hotel')).floors[0].image_url = '/assets/../..';
    await expect(call('download_innerspace_asset', asset)).rejects.toThrow('not a valid API path');
  });

  test('comes back as an image over MCP', async () => {
    const { home } = await startAccount();
    const mcp = await connectStdio(home);
    const asset = { console_id, plan_id: 'First floor', filename: 'floor-1.png' };
    const { content } = await mcp.call('download_innerspace_asset', asset);
    expect(content).toContainEqual(
      expect.objectContaining({ type: 'image', data: FLOOR_IMAGE.toString('base64') }),
    );
    expect(saved(home)).toEqual([]);
  });
});
