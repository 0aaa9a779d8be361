import { expect, it } from 'vitest';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

const { home } = await startFleet({ consoles: [{ name: 'office', auth: 'both' }] });
const { call } = openCaller(home);
const viewer = openCaller(home, { env: { UNIFI_STDIO_ROLE: 'viewer' } }).call;
const [{ id: broadcast_id }] = (await call('list_wifi_broadcasts')).data;

const security = (passphrase, more = {}) =>
  JSON.stringify({ type: 'WPA2_PERSONAL', fastRoamingEnabled: false, passphrase, ...more });

it.each([
  ['JSON in a value of set', { set: { securityConfiguration: security('planted one') } }],
  ['set as text', { set: JSON.stringify({ securityConfiguration: security('planted two') }) }],
  ['JSON that is cut short', { set: { securityConfiguration: '{"passphrase":"planted three' } }],
  ['JSON whose quotes a shell ate', { set: { securityConfiguration: '{passphrase:a planted}' } }],
  ['a list as text', { set: ['securityConfiguration.passphrase=a planted five'] }],
  [
    'a long value',
    { set: { securityConfiguration: security('planted', { a: 'a'.repeat(5000) }) } },
  ],
  ['input as text', { input: `{"securityConfiguration":${security('planted seven')}}` }],
])('no record keeps a passphrase from %s, whatever becomes of the call', async (_, edits) => {
  const { count } = await call('search_audit_log', { limit: 1000 });
  for (const [caller, controls] of [
    [viewer, { confirm: true }],
    [call, {}],
    [call, { dry_run: true }],
    [call, { confirm: true }],
  ]) {
    const input = { broadcast_id, ...edits };
    const answer = await caller('update_wifi_broadcast', input, { controls }).catch(
      (error) => error,
    );
    expect(JSON.stringify(answer)).not.toContain('planted');
  }
  const log = await call('search_audit_log', { limit: 1000 });
  expect(log.count).toBeGreaterThan(count);
  expect(JSON.stringify(log)).not.toContain('planted');
});

it.each([
  ['api_put', { path: 'api/s/default/rest/wlanconf/1', body: { x_passphrase: '[redacted]' } }],
  ['update_wifi_broadcast', { broadcast_id, passphrase: '[redacted]' }],
  ['update_wifi_broadcast', { broadcast_id, set: { name: 'Copy of [redacted]' } }],
  ['update_controller', { name: 'office', api_key: '[redacted]' }],
])('%s does not write the redaction marker back', async (tool, input) => {
  await expect(call(tool, { ...input, confirm: true })).rejects.toMatchObject({
    code: 'invalid_input',
    message: expect.stringContaining('redacted'),
  });
});
