import { afterEach, expect, it, vi } from 'vitest';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

afterEach(() => void vi.useRealTimers());

async function loginFleet(spec = {}) {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { sim, home } = await startFleet({
    consoles: [{ name: 'office', auth: 'login', ...spec }],
  });
  // Each run has a runtime of its own, so runs share only the store.
  const call = (tool, input?) => openCaller(home).call(tool, input);
  return {
    sim,
    call,
    run: () =>
      call('list_sites').then(
        () => 'ok',
        (error) => error.code,
      ),
    logins: () => sim.requestsTo({ path: /login$/ }).length,
    wait: (minutes) => vi.setSystemTime(Date.now() + minutes * 60_000),
  };
}

it('tries a wrong password once in seven runs, and again when the pause expires', async () => {
  const { sim, call, run, logins, wait } = await loginFleet();
  sim.console('office').password = 'changed-on-the-console';
  expect(await Promise.all([run(), run(), run()])).toEqual(['auth', 'auth', 'auth']);
  for (let count = 0; count < 3; count++) expect(await run()).toBe('auth');
  await expect(call('list_sites')).rejects.toThrow(/password was refused.*No login is tried until/);
  expect(logins()).toBe(1);
  wait(16);
  await run();
  expect(logins()).toBe(2);
});

it('ends the pause when the credential changes, and not when a label does', async () => {
  const { sim, call, run, logins } = await loginFleet();
  const password = (sim.console('office').password = 'changed-on-the-console');
  await run();
  await call('update_controller', { name: 'office', labels: { a: 'b' }, confirm: true });
  expect([await run(), logins()]).toEqual(['auth', 1]);
  await call('update_controller', { name: 'office', password, confirm: true });
  expect([await run(), logins()]).toEqual(['ok', 2]);
});

it('lets doctor try a refused password again, at most once a minute', async () => {
  const { sim, call, run, logins, wait } = await loginFleet();
  const office = sim.console('office');
  const { password } = office;
  office.password = 'changed-on-the-console';
  await run();
  for (let count = 0; count < 4; count++) expect((await call('doctor')).ok).toBe(false);
  expect(logins()).toBe(2);
  office.password = password;
  wait(2);
  expect([(await call('doctor')).ok, await run(), logins()]).toEqual([true, 'ok', 3]);
});

it.each([
  ['5.0.12', 429],
  ['3.1.9', 403],
])('waits out the login limit of UniFi OS %s, a %i', async (osVersion, status) => {
  const { sim, call, run, logins, wait } = await loginFleet({ osVersion });
  sim.console('office').faults.loginsPerMinute = 0;
  expect(await run()).toBe('rate_limited');
  expect(sim.requestsTo({ path: /login$/ })[0].status).toBe(status);
  delete sim.console('office').faults.loginsPerMinute;
  wait(2);
  await call('doctor');
  expect([await run(), logins()]).toEqual(['rate_limited', 1]);
  wait(2);
  expect(await run()).toBe('ok');
});

it('takes an unexplained 403 for the limit when the password has worked', async () => {
  const { sim, run } = await loginFleet();
  await run();
  sim.expireLogins('office');
  sim.failNext({ path: '/login' }, { reply: { status: 403, body: { message: 'Forbidden' } } });
  expect(await run()).toBe('rate_limited');
});
