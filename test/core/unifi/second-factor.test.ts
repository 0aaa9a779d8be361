import { describe, expect, it } from 'vitest';
import { codeAt } from '../../../src/simulator/console/second-factor.ts';
import { openCaller } from '../../support/in-process.ts';
import { openFleet } from '../fleet/support.ts';

const SECRET = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
const confirm = true;
const failureOf = (promise) => promise.then(expect.unreachable, (error) => error);

it("the simulator's codes are RFC 6238's", () => expect(codeAt(1)).toBe('287082'));

describe.each(['unifi-os', 'self-hosted'])('a second factor on %s', (kind) => {
  async function start(faults = {}) {
    const consoles = [{ name: 'office', kind, auth: 'login', faults: { mfa: true, ...faults } }];
    const fleet = await openFleet({ consoles });
    const logins = () => fleet.sim.requestsTo({ method: 'POST', path: '/login' });
    const codes = () => logins().flatMap(({ body }) => body.token ?? body.ubic_2fa_token ?? []);
    const store = (totp_secret) =>
      fleet.call('update_controller', { name: 'office', totp_secret, confirm });
    return { ...fleet, logins, codes, store };
  }

  it('is made from a stored secret, which is never shown', async () => {
    const { call, store, codes } = await start();
    const spaced = SECRET.toLowerCase().replace(/.{4}/g, '$& ');
    const shown = [await store(spaced), await call('list_sites'), await call('list_controllers')];
    expect(codes()).toHaveLength(1);
    expect(JSON.stringify(shown)).toContain('totp_secret');
    shown.push(await call('search_audit_log'));
    expect(JSON.stringify(shown)).not.toMatch(/gezd/i);
  });

  it('is not sent twice, even by another process', async () => {
    const { sim, home, call, codes } = await start({ mfaPeriodSeconds: 1 });
    const content = `name,totp_secret\noffice,otpauth://totp/office?secret=${SECRET}&period=1\n`;
    await call('import_controllers', { content, source: 'a.csv', confirm });
    for (let run = 0; run < 3; run++) {
      sim.console('office').logins = [];
      expect((await openCaller(home).call('list_sites')).count).toBe(1);
    }
    expect(codes()).toHaveLength(3);
    expect(new Set(codes()).size).toBe(3);
  });

  it('is tried once if the secret is wrong', async () => {
    const { call, store, codes } = await start();
    await store('A'.repeat(32));
    await failureOf(call('list_sites'));
    expect(await failureOf(call('list_sites'))).toMatchObject({
      code: 'auth',
      message: expect.stringContaining('code was refused'),
    });
    expect(codes()).toHaveLength(1);
  });

  it('is asked of a person, even after a script was refused, and again if it is used', async () => {
    const { home, call, codes } = await start();
    expect((await failureOf(call('list_sites'))).hint).toContain('--totp-secret-file');
    const right = codeAt(Math.floor(Date.now() / 30_000));
    const typed = ['000 000', '000000', right];
    const person = () => {
      const caller = openCaller(home);
      caller.runtime.askForCode = async () => typed.shift();
      return caller.call('list_sites');
    };
    expect((await failureOf(person())).message).toContain('code was refused');
    expect((await person()).count).toBe(1);
    expect(codes()).toEqual(['000000', right]);
  });
});

it('refuses a code in place of the secret, and a secret with no login', async () => {
  const { call } = await openFleet({ consoles: [{ name: 'keyed' }] });
  const store = (totp_secret) =>
    failureOf(call('update_controller', { name: 'keyed', totp_secret, confirm }));
  expect((await store('123456')).hint).toContain('six-digit');
  expect((await store(SECRET)).message).toContain('belongs to a login');
});
