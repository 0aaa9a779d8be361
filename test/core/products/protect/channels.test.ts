// The built program: files on the command line and over MCP, and a fleet that is partly Protect.
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';
import { FLEET, GIF, startProtect } from './support.ts';

const { sim, home, on } = await startProtect({
  accounts: [{ name: 'cloud', consoles: [...FLEET.accounts[0].consoles, { name: 'cafe' }] }],
  consoles: [
    ...FLEET.consoles,
    { name: 'recorder', applications: ['protect'] },
    { name: 'plain' },
    { name: 'hosted', kind: 'self-hosted' },
  ],
});
const { call } = openCaller(home);

const JPEG_START = Buffer.from('ffd8ff', 'hex');

beforeEach(() => {
  sim.clearRequests();
  sim.clearFaults();
});

test('a snapshot is saved, audited and can be uploaded byte for byte', async () => {
  const saved = await home.ok('protect camera snapshot Gate --out gate.jpg -c office');
  const picture = readFileSync(join(home.directory, 'gate.jpg'));
  expect(picture.subarray(0, 3)).toEqual(JPEG_START);
  expect(saved).toMatchObject({ name: 'Gate', bytes: picture.length });

  const uploaded = await home.ok(['protect', 'file', 'upload', saved.path, '-c', 'office', '-y']);
  expect(uploaded).toMatchObject({
    originalName: 'gate.jpg',
    verification: { status: 'verified' },
  });
  expect(on().estate.fileHashes[uploaded.name]).toBe(
    createHash('sha256').update(picture).digest('hex'),
  );

  const audit = JSON.stringify(await home.ok('audit search'));
  expect(audit).toContain('get_protect_snapshot');
  expect(audit).not.toContain(picture.toString('base64'));
});

test('over MCP a picture is content, and no path is read or written', async () => {
  const mcp = await connectStdio(home);
  const camera = { controller: 'office', camera_id: 'Gate' };
  const { content } = await mcp.call('get_protect_snapshot', camera);
  const image = content.find(({ type }) => type === 'image');
  expect(Buffer.from(image.data, 'base64').subarray(0, 3)).toEqual(JPEG_START);

  const path = home.file('wave.gif', GIF);
  const upload = { controller: 'office', confirm: true, source: path };
  const refusals = [
    await mcp.fails('get_protect_snapshot', { ...camera, out: path }),
    await mcp.fails('upload_protect_file', { ...upload, content: `@${path}` }),
  ];
  expect(refusals.map(({ code }) => code)).toEqual(['invalid_input', 'invalid_input']);
  expect(
    await mcp.ok('upload_protect_file', { ...upload, content: GIF.toString('base64') }),
  ).toMatchObject({ originalName: 'wave.gif' });
});

test('a change on the command line needs confirming, and says how to reverse it', async () => {
  const line = 'protect viewer update "Desk screen" --live-view Entrances -c office';
  expect(await home.fails(line)).toMatchObject({ code: 'confirmation_required', exit: 2 });
  const { stdout, stderr } = await home.run(`${line} --confirm`);
  expect(stdout).toBe('Updated viewer Desk screen.\n');
  expect(stderr).toMatch(/unifi undo \w{8}\nVerified/);
  expect((await home.run('protect viewer list -c office')).stdout).toContain('Entrances');
});

test('across the fleet, consoles without Protect are passed over', async () => {
  const { data, errors } = await call('list_protect_cameras', { all_controllers: true });
  expect(errors).toEqual([]);
  expect(new Set(data.map((row) => row.console ?? row.controller))).toEqual(
    new Set(['Shop', 'office', 'recorder']),
  );
});

test('but one whose Protect fails is reported', async () => {
  sim.transform((_, { target }) => (target === 'recorder' ? { status: 403 } : undefined));
  const { errors } = await call('list_protect_cameras', { all_controllers: true });
  expect(errors).toMatchObject([{ controller: 'recorder', code: 'forbidden' }]);
});

test.each([
  ['plain', "Protect's API is not there"],
  ['hosted', 'a self-hosted controller has no protect application'],
])('asked alone, %s says why it has no devices', async (controller, words) => {
  await expect(call('list_protect_devices', { controller })).rejects.toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining(words),
  });
});

test('an older Protect, without sirens, still lists its other devices', async () => {
  sim.transform((_, { path }) => (path.endsWith('/sirens') ? { status: 404 } : undefined));
  const kinds = (await on().read('list_protect_devices')).data.map(({ kind }) => kind);
  expect(kinds).toContain('camera');
  expect(kinds).not.toContain('siren');
});
