import { existsSync, readFileSync, statSync } from 'node:fs';
import { BlockList } from 'node:net';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Anonymiser } from '../../../../src/core/features/controllers/deep/anonymiser.ts';
import { Pseudonyms } from '../../../../src/core/features/controllers/deep/pseudonyms.ts';
import { bodyPlace } from '../../../../src/core/features/controllers/deep/vocabulary.ts';
import { isObject } from '../../../../src/core/util/values.ts';
import { startReplay } from '../../../../src/simulator/index.ts';
import { Random } from '../../../../src/simulator/state/random.ts';
import { Home, onCleanup, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const ENV = { UNIFI_MAX_RETRIES: '0', UNIFI_RATE_LIMIT_REQUESTS: '1000000' };
const SAMPLES = join(process.env.SPECS_DIR ?? '../shared', 'samples/classic');
const { sim, home } = await startFleet(
  {
    accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
    consoles: [
      { name: 'office', applications: ['network', 'protect', 'access'] },
      { name: 'depot', auth: 'login' },
      { name: 'hosted', kind: 'self-hosted', sites: 20 },
    ],
  },
  ENV,
);
const { call } = openCaller(home);

async function check(controller, transform = () => undefined) {
  const restore = sim.transform(transform);
  sim.clearRequests();
  return (await call('diagnose_controller', { controller, record: true }).finally(restore)).deep;
}

async function replay({ recording }) {
  const replayed = await startReplay(JSON.parse(recording.content));
  onCleanup(() => replayed.close());
  const other = new Home(ENV);
  await other.import(replayed.controllers);
  return openCaller(other).call;
}

/** The classic API and Access take some queries as POST. */
const isRead = ({ method, path, body }) =>
  method === 'GET' ||
  (method === 'POST' &&
    (/\/(login|stat\/.*|system-log\/.*|system\/logs|isp-metrics\/.*query)$/.test(path) ||
      ['get-admins', 'list-backups'].includes(body?.cmd)));

/** Marks every string that the walk can do without, and adds unknown fields to every object. */
function planted(value, name = '') {
  if (Array.isArray(value)) return value.map((item) => planted(item, name));
  if (typeof value === 'string') return ['rc', 'code'].includes(name) ? value : `${value}Zqmarker`;
  if (!isObject(value)) return value;
  return {
    ...Object.fromEntries(Object.entries(value).map(([key, one]) => [key, planted(one, key)])),
    'Zqmarker key': { name: 'Zqmarker', port: 987654321, version: '98.76.543' },
    novel: ['to zqmarker@zqmarker.example at 198.51.100.77', 'Zqmarker 李雷', 51.987654321],
    latitude: 51.987654321,
  };
}

describe('doctor --deep', { timeout: 120_000 }, () => {
  test.for(['office', 'cloud', 'hosted'])(
    'is quiet on %s, only reads, and replays',
    { tags: ['stress'] },
    async (controller) => {
      const deep = await check(controller);
      expect({ failures: deep.failures, unknown: deep.unknown }).toEqual({
        failures: [],
        unknown: [],
      });
      expect(sim.requests.filter((request) => !isRead(request))).toEqual([]);
      expect(deep.reads).toEqual(expect.arrayContaining(['get_device', 'get_port', 'list_wans']));
      expect(deep.sites).toHaveLength(controller === 'hosted' ? 3 : 1);

      const again = await (await replay(deep))('diagnose_controller', { deep: true });
      expect(again.deep.failures).toEqual([]);
      expect(again.deep.reads).toEqual(deep.reads);
    },
  );

  test.for(['office', 'cloud'])(
    'leaves no planted marker in a recording of %s',
    { tags: ['stress'] },
    async (controller) => {
      const { recording, replies } = await check(controller, (reply, { path }) => {
        // Marked ids there would end the walk early, so the next test marks those replies.
        if (reply.stream || reply.news || /\/(info|hosts|sites)$/.test(path)) return;
        reply.body = planted(reply.body);
      });
      expect(replies).toBeGreaterThan(50);
      expect(recording.content).not.toMatch(/zqmarker|987654321|98\.76\.543|198\.51\.100|李/i);
      const site = sim.site(controller === 'cloud' ? 'shop' : controller);
      const { api_key, access_token = api_key } = sim.controller(controller);
      const own = [...site.devices, ...site.clients].flatMap(({ mac, id }) => [mac, id]);
      for (const text of [api_key, access_token, 'Lobby AP', ...own]) {
        expect(recording.content).not.toContain(text);
      }
    },
  );

  test.for(['office', 'cloud'])(
    'leaves no marker from the site lists of %s',
    { tags: ['stress'] },
    async (controller) => {
      const { recording } = await check(controller, (reply, { path }) => {
        if (/\/(hosts|sites)$/.test(path)) reply.body = planted(reply.body);
      });
      expect(recording.content).toContain('latitude');
      expect(recording.content).not.toMatch(/zqmarker|987654321|198\.51\.100|李/i);
    },
  );

  test('reports odd replies, and their recording reproduces them', async () => {
    const deep = await check('depot', (reply, { path }) => {
      if (path.endsWith('/rest/portforward')) reply.body.data = ['no', 'rows'];
      if (path.endsWith('/stat/device') && reply.status === 200) {
        Object.assign(reply.body.data[0], { state: 99, num_sta: 'n/a', fan_mode_state: 1 });
      }
    });
    const unknown = {
      request: 'GET /proxy/network/api/s/{id}/stat/device',
      fields: ['fan_mode_state'],
      values: ['state=99'],
      types: ['num_sta (string for number)'],
    };
    expect(deep.unknown).toEqual([unknown]);
    expect(deep.failures).toContainEqual(expect.objectContaining({ tool: 'list_port_forwards' }));
    expect(sim.requests.filter((request) => !isRead(request))).toEqual([]);

    const replayed = await replay(deep);
    await expect(replayed('list_port_forwards')).rejects.toMatchObject({ code: 'bad_response' });
    expect((await replayed('list_devices')).data[0].state).toBe('UNKNOWN_99');
  });

  test.skipIf(!existsSync(SAMPLES))('has little to say of real devices and clients', async () => {
    const deep = await check('depot', (reply, { path }) => {
      const name = /\/stat\/(device|sta|health)$/.exec(path)?.[1];
      if (name) reply.body = JSON.parse(readFileSync(join(SAMPLES, `stat_${name}.json`), 'utf8'));
    });
    expect(deep.unknown).toEqual([]);
  });

  test('--record writes a private file', async () => {
    const file = join(home.directory, 'report.json');
    await home.ok(['doctor', 'depot', '--record', file]);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    expect(JSON.parse(readFileSync(file, 'utf8')).replies.length).toBeGreaterThan(20);
  });
});

describe('a recording', () => {
  test('keeps hosts within their subnets', () => {
    const random = new Random('subnets');
    const pseudonyms = new Pseudonyms();
    const byte = () => random.integer(1, 254);
    for (let round = 0; round < 200; round++) {
      const [family, base, length] = random.pick([
        ['ipv4', `10.${byte()}.${byte()}.`, 24],
        ['ipv4', `81.${byte()}.${byte()}.`, 24],
        ['ipv6', `2001:db8:${byte()}::`, 64],
      ]);
      const [subnet, host] = pseudonyms.text(`${base}0/${length} ${base}${byte()}`).split(' ');
      const list = new BlockList();
      list.addSubnet(subnet.split('/')[0], Number(subnet.split('/')[1]), family);
      expect(list.check(host, family), `${host} in ${subnet}`).toBe(true);
    }
  });

  test.for(['code', 'value', 'vlan', 'serial'])(
    'replaces a long number written as text in %s',
    (field) => {
      const row = new Anonymiser().json({ [field]: '4817302956' }, bodyPlace('classic', 'voucher'));
      expect(row[field]).toMatch(/^(?!4817302956)\d{10}$/);
    },
  );

  test('replaces a MAC alike in every spelling, and in paths and keys', () => {
    const anonymiser = new Anonymiser();
    const mac = 'f4:e2:c6:12:34:56';
    const row = anonymiser.json(
      { mac, serial: 'F4E2C6123456', [mac]: 0 },
      bodyPlace('classic', 'device'),
    );
    expect(row.mac).toMatch(/^(?!f4:e2:c6:12)([\da-f]{2}:){5}[\da-f]{2}$/);
    expect(row.serial).toBe(row.mac.replaceAll(':', '').toUpperCase());
    expect(Object.keys(row)).toContain(row.mac);
    expect(anonymiser.path(`/api/s/default/stat/sta/${mac}`)).toBe(
      `/api/s/default/stat/sta/${row.mac}`,
    );
  });
});
