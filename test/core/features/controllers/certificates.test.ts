import { expect, test } from 'vitest';
import { startSimulator } from '../../../../src/simulator/index.ts';
import { Home, onCleanup, startFleet } from '../../../support/cli.ts';

const hex = (fingerprint) => fingerprint.replaceAll(':', '').toLowerCase();

test('a changed certificate gets no request until it is trusted', async () => {
  const { sim, home } = await startFleet({ consoles: [{ name: 'office' }] });
  const old = sim.controller('office').fingerprint;
  await sim.rotateCertificate('office');

  expect(await home.fails('device list')).toMatchObject({
    code: 'certificate',
    exit: 4,
    hint: expect.stringContaining('unifi controller trust office'),
  });
  const doctor = await home.json('doctor');
  expect(doctor.code).toBe(4);
  expect(doctor.body.data.find((row) => row.status === 'failed').check).toBe('certificate');
  expect((await home.fails(`controller trust office --fingerprint ${old} -y`)).code).toBe(
    'certificate',
  );
  const preview = await home.ok('controller trust office --dry-run');
  expect(preview.changes[0].diff).toEqual([
    { field: 'fingerprint', from: hex(old), to: hex(sim.controller('office').fingerprint) },
  ]);
  expect(sim.requests).toEqual([]);

  await home.ok('controller trust office -y');
  expect((await home.ok('device list')).count).toBe(4);
});

test('trust --all pins those without a pin, replaces none, and names the silent', async () => {
  const sim = await startSimulator({
    consoles: [{ name: 'fresh' }, { name: 'pinned' }, { name: 'silent', dead: true }],
  });
  onCleanup(() => sim.close());
  const home = new Home();
  const otherPin = 'ab'.repeat(32);
  await home.import(
    sim.controllers.map((row) => ({
      ...row,
      fingerprint: row.name === 'pinned' ? otherPin : null,
    })),
  );

  const { code, body } = await home.json('controller trust --all -y');
  expect(code).toBe(3);
  expect(body.errors).toMatchObject([{ controller: 'silent', code: 'unreachable' }]);
  expect((await home.ok('controller list')).data.map((row) => row.fingerprint)).toEqual([
    hex(sim.controller('fresh').fingerprint),
    otherPin,
    null,
  ]);
});

test('a CA file works, and turning verification off holds for that controller alone', async () => {
  const sim = await startSimulator({
    consoles: [{ name: 'signed', certificate: 'ca-signed' }, { name: 'lax' }, { name: 'strict' }],
  });
  onCleanup(() => sim.close());
  const home = new Home();
  await home.import(sim.controllers.map((row) => ({ ...row, fingerprint: null })));
  await home.ok([
    'controller',
    'update',
    'signed',
    '-y',
    '--ca-file',
    home.file('ca.pem', sim.certificate('signed').ca),
  ]);
  await home.ok('controller update lax --insecure -y');

  const { data } = await home.ok('fleet health');
  expect(data.map((row) => [row.controller, row.reason])).toEqual([
    ['strict', 'certificate'],
    ['lax', null],
    ['signed', null],
  ]);
});
