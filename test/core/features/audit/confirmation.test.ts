import { expect, test } from 'vitest';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const ask = async () => true;

test.each([
  ['flag', { channel: 'cli' }, true],
  ['prompt', { channel: 'cli', ask }, false],
  ['elicitation', { channel: 'http', ask }, true],
  ['unattended', { channel: 'http', ask }, true],
  ['approval', { channel: 'stdio' }, true],
])('the records of a change say that %s confirmed it', async (confirmation, caller, confirm) => {
  const home = new Home();
  const { call: admin } = openCaller(home);
  await admin('create_api_token', { name: 'old', role: 'viewer', confirm: true });
  const env = confirmation === 'unattended' ? { MCP_UNATTENDED: 'fleet-admin' } : {};
  await openCaller(home, { env, caller, guarded: true })
    .call('revoke_api_token', { name: 'old', confirm })
    .catch(({ details: { approval_id } }) => admin('approve_change', { approval_id, confirm }));

  const { data } = await admin('search_audit_log', { operation: 'revoke_api_token' });
  const { details } = data.find(({ result }) => result === 'success');
  expect(details.confirmation).toBe(confirmation);
  expect(await admin('verify_audit_chain')).toMatchObject({ ok: true });
});
