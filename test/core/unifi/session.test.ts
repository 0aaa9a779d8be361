import { afterEach, describe, expect, test, vi } from 'vitest';
import { failureOf } from '../platform/http/support.ts';
import { reach } from './support.ts';

/** A POST, so that it needs the CSRF token. The reply is made up once the login has passed. */
function poster({ simulator }) {
  simulator.transform((reply, { path }) =>
    path.endsWith('/cmd/test') && reply.status === 404
      ? { ...reply, status: 200, body: { meta: { rc: 'ok' }, data: [{ done: true }] } }
      : undefined,
  );
  return async (api) => {
    const rows = await api.classic.rows({ method: 'POST', path: '/api/s/default/cmd/test' });
    expect(rows).toEqual([{ done: true }]);
  };
}

afterEach(() => void vi.useRealTimers());

describe.each(['login', 'self-hosted'])('%s', (way) => {
  test('one login serves overlapping calls and later runs, and is renewed once', async () => {
    const { open, nextRun, simulator, loginCount } = await reach(way);
    const crowd = () => Promise.all(Array.from({ length: 10 }, () => open().sites()));
    await crowd();
    await nextRun().sites();
    expect(loginCount()).toBe(1);
    simulator.expireLogins('harbour');
    await crowd();
    expect(loginCount()).toBe(2);
  });

  test('a rejected password is not tried again until a pause has passed', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    const { open, state, credential, loginCount } = await reach(way);
    state.password = 'changed-on-the-console';
    for (let count = 0; count < 3; count++) {
      const error = await failureOf(open().sites());
      expect(error.message).toContain('username or password was refused');
      expect(JSON.stringify(error)).not.toContain(credential.password);
    }
    expect(loginCount()).toBe(1);
    state.password = credential.password;
    vi.setSystemTime(Date.now() + 16 * 60_000);
    expect(await open().sites()).toHaveLength(1);
  });

  test.each([
    [{ mfa: true }, 'auth', /local admin/],
    [{ loginsPerMinute: 0 }, 'rate_limited', /prolong/],
  ])('%j stops after one attempt', async (faults, code, hint) => {
    const { open, loginCount } = await reach(way, { faults });
    await failureOf(open().sites());
    const error = await failureOf(open().sites());
    expect(error).toMatchObject({ code, hint: expect.stringMatching(hint) });
    expect(loginCount()).toBe(1);
  });

  test.each([{ rotateCsrf: true }, { csrfInCookieOnly: true }])(
    'writes carry the CSRF token with %j, in later runs too',
    async (faults) => {
      const harbour = await reach(way, { faults });
      const post = poster(harbour);
      await post(harbour.api);
      await post(harbour.api);
      await post(harbour.nextRun());
      expect(harbour.loginCount()).toBe(1);
      expect(harbour.simulator.requests.map(({ status }) => status)).not.toContain(403);
    },
  );

  test('a new login that is refused too does not start a run of logins', async () => {
    const { api, open, simulator, loginCount } = await reach(way);
    await api.sites();
    simulator.failNext({ path: '/self/sites' }, { status: 401 }, 99);
    for (let count = 0; count < 3; count++) {
      expect((await failureOf(open().sites())).code).toBe('auth');
    }
    expect(loginCount()).toBe(2);
  });
});

test('a stored CSRF token that has gone stale costs one login; a lasting 403 no more', async () => {
  const harbour = await reach('login');
  await harbour.api.sites();
  harbour.state.logins[0].csrfToken = 'rotated-by-another-process';
  const [post, api] = [poster(harbour), harbour.nextRun()];
  await post(api);
  harbour.simulator.failNext({ method: 'POST' }, { reply: { status: 403, body: {} } }, 9);
  expect((await failureOf(post(api))).code).toBe('forbidden');
  expect(harbour.loginCount()).toBe(2);
});

test('a login answered with a web page is not a wrong password', async () => {
  const { open, simulator } = await reach('login');
  simulator.failNext({ path: '/login' }, { booting: true });
  expect((await failureOf(open().sites())).code).toBe('unavailable');
  expect(await open().sites()).toHaveLength(1);
});

test('a wrong platform is not a wrong password', async () => {
  const { api, connection } = await reach('self-hosted');
  connection.platform = 'unifi-os';
  expect((await failureOf(api.sites())).hint).toContain('platform');
});

test("a reverse proxy's unreadable cookie is passed over", async () => {
  const { api, simulator } = await reach('login');
  simulator.transform(({ headers = {}, ...reply }) => {
    const cookies = [headers['set-cookie'] ?? [], `huge=${'x'.repeat(5000)}`].flat();
    return { ...reply, headers: { ...headers, 'set-cookie': cookies } };
  });
  expect(await api.sites()).toHaveLength(1);
});
