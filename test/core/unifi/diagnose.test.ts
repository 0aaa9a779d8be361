import { expect, test } from 'vitest';
import { diagnose } from '../../../src/core/unifi/diagnose.ts';
import { scopeOf } from '../platform/http/support.ts';
import { reach, WAYS } from './support.ts';

const run = ({ connection, clients }) =>
  diagnose(connection, { clients, settings: clients.settings, scope: scopeOf() });
const statuses = async (harbour) => (await run(harbour)).map(({ status }) => status).join(' ');

test.each(WAYS)('a sound controller passes by %s', async (way) => {
  expect(await statuses(await reach(way))).toBe('ok ok ok ok ok');
});

test.each([
  // The suite's loopback guard answers this lookup; it never leaves the process.
  ['name_lookup', 'unreachable', 'key', (it) => (it.connection.url = 'https://absent.invalid')],
  ['connection', 'unreachable', 'key', (it) => it.simulator.kill('harbour')],
  ['certificate', 'certificate', 'key', (it) => it.simulator.rotateCertificate('harbour')],
  ['credentials', 'auth', 'key', (it) => (it.state.apiKey = 'revoked')],
  ['credentials', 'auth', 'both', (it) => (it.state.password = 'changed')],
  ['credentials', 'auth', 'connector', (it) => (it.credential.apiKey = 'revoked')],
  ['api_version', 'unsupported', 'key', (it) => (it.state.applications = ['protect'])],
  ['api_version', 'unavailable', 'login', (it) => (it.state.faults.booting = true)],
])('%s fails with %s by %s, and says what to do', async (check, code, way, spoil) => {
  const harbour = await reach(way);
  await spoil(harbour);
  const findings = await run(harbour);
  const at = findings.findIndex(({ status }) => status === 'failed');
  expect(findings[at]).toMatchObject({ check, code, hint: expect.any(String) });
  expect(findings.slice(at + 1).filter(({ status }) => status !== 'skipped')).toEqual([]);
  expect(findings).toHaveLength(5);
});

test('no verification and no classic API are warnings', async () => {
  const harbour = await reach('key', { faults: { keyNotOnClassic: true } });
  Object.assign(harbour.connection, { fingerprint: null, insecure: true });
  expect(await statuses(harbour)).toBe('ok ok warning ok warning');
});

test('it believes neither an earlier probe nor an earlier refusal', async () => {
  const harbour = await reach('login');
  await harbour.api.sites();
  harbour.simulator.expireLogins('harbour');
  harbour.state.password = 'changed';
  expect(await statuses(harbour)).toBe('ok ok ok failed skipped');
  harbour.state.password = harbour.credential.password;
  expect(await statuses(harbour)).toBe('ok ok ok ok ok');
});
