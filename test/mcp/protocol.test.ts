// Both generations of the protocol, over both transports, with the SDK's own clients.
import { describe, expect, test } from 'vitest';
import { sizedFleet } from '../../src/simulator/index.ts';
import { startFleet } from '../support/cli.ts';
import { openCaller } from '../support/in-process.ts';
import { connectStdio, ERAS, serveHttp } from '../support/mcp.ts';

const { consoles } = sizedFleet({ controllers: 2, devices: 2, clients: 0 });
// A device is back at once, so that it can be restarted again.
const { sim, home } = await startFleet({
  consoles: consoles.map((spec) => ({ ...spec, restartMs: 0 })),
});
const { call } = openCaller(home);
const env = { MCP_AUTH_TOKEN: 'first-key,second-key' };
const [server, replica] = await Promise.all(
  [1, 2].map(() => serveHttp(home, { env, guarded: true })),
);

const controller = 'console-0001';
const [device, otherDevice] = (await call('list_devices', { controller })).data;
const restart = { controller, device_id: device.id, confirm: true };
const posts = () => sim.requests.filter(({ method }) => method === 'POST').length;
const YES = { action: 'accept', content: { confirm: true } };

const TRANSPORTS = {
  stdio: (options) => connectStdio(home, options),
  http: (options) => server.connect('first-key', options),
};

describe.each(ERAS.flatMap((era) => Object.keys(TRANSPORTS).map((transport) => [era, transport])))(
  'a %s client over %s',
  async (era, transport) => {
    let person;
    const mcp = await TRANSPORTS[transport]({ era, elicit: (question) => person(question) });

    test('lists, calls and reads, and hears progress', async () => {
      const listed = await mcp.client.listTools();
      expect(listed.tools).toHaveLength(5);
      expect(Buffer.byteLength(JSON.stringify(listed))).toBeLessThanOrEqual(3900);
      const totals = [];
      const onprogress = ({ total }) => totals.push(total);
      expect((await mcp.ok('fleet_health', { fresh: true }, { onprogress })).count).toBe(2);
      expect(totals).toContain(2);
      expect((await mcp.read('sites://')).count).toBe(2);
      expect((await mcp.fails('list_devcies')).code).toBe('unknown_tool');
    });

    test.each([
      { action: 'decline' },
      { action: 'cancel' },
      { action: 'accept', content: { confirm: false } },
    ])('changes nothing when the person answers %j', async (answer) => {
      const before = posts();
      person = () => answer;
      expect((await mcp.fails('restart_device', restart)).code).toBe('declined');
      expect(posts()).toBe(before);
    });

    test('asks the person once, and applies their yes once', async () => {
      const before = posts();
      const questions = [];
      person = ({ message }) => (questions.push(message), YES);
      await mcp.ok('restart_device', restart);
      expect(questions).toEqual([expect.stringContaining(device.name)]);
      expect(posts()).toBe(before + 1);
    });
  },
);

describe('a question without a session', async () => {
  const options = { era: 'modern', elicit: () => expect.unreachable() };
  const [first, elsewhere, stranger] = await Promise.all([
    server.connect('first-key', options),
    replica.connect('first-key', options),
    replica.connect('second-key', options),
  ]);
  const send = ({ client }, params = {}) =>
    client.callTool(
      { name: 'restart_device', arguments: restart, ...params },
      { allowInputRequired: true },
    );
  const yesTo = ({ requestState }) => ({ requestState, inputResponses: { approval: YES } });

  test('is answered on another replica, and the answer counts once', async () => {
    const before = posts();
    const question = await send(first);
    expect(question.resultType).toBe('input_required');
    expect(posts()).toBe(before);

    const results = await Promise.all([first, elsewhere].map((to) => send(to, yesTo(question))));
    expect(results.filter(({ inputRequests }) => inputRequests)).toHaveLength(1);
    expect(posts()).toBe(before + 1);

    const applied = await send(elsewhere, yesTo(await send(first)));
    expect(applied.structuredContent).toHaveProperty('call_id');
    expect(posts()).toBe(before + 2);
  });

  test('holds only for the caller and the plan that it was about', async () => {
    const before = posts();
    const answer = yesTo(await send(first));
    const { requestState: state } = answer;
    const altered = state.slice(0, -9) + (state.at(-9) === 'A' ? 'B' : 'A') + state.slice(-8);
    const refused = { code: -32602, message: expect.stringContaining('requestState') };

    await expect(send(stranger, answer)).rejects.toMatchObject(refused);
    for (const requestState of [altered, 'rubbish', '']) {
      await expect(send(first, { ...answer, requestState })).rejects.toMatchObject(refused);
    }
    for (const part of [{ inputResponses: answer.inputResponses }, { requestState: state }]) {
      expect((await send(first, part)).resultType).toBe('input_required');
    }
    const other = { ...answer, arguments: { ...restart, device_id: otherDevice.id } };
    expect((await send(first, other)).structuredContent.error.code).toBe('plan_changed');
    expect(posts()).toBe(before);
  });
});

test('the audit names a stdio client of either generation', async () => {
  const starts = async () =>
    (await call('search_audit_log', { operation: 'server_start' })).data.filter(
      ({ door }) => door === 'stdio',
    );
  await expect.poll(starts).toMatchObject(ERAS.map(() => ({ details: { client: 'test' } })));
});
