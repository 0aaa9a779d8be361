import { expect, test } from 'vitest';
import { loginLifetime } from '../../../../src/core/features/load-test/lifetime.ts';
import { Home } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { BRIEF, distinct, startTarget, wrkTest } from './support.ts';

const { call } = openCaller(new Home());
const LOGIN = { ...BRIEF, duration: 2, login_url: '/login', login_body: '{"password":"secret"}' };
const isLogin = ({ url }) => url === '/login';

wrkTest('every thread moves on to the renewed token', async () => {
  let issued = 0;
  const lastToken = new Map();
  const target = await startTarget((request, response) => {
    if (!isLogin(request)) lastToken.set(response.socket, request.headers.authorization);
    response.end(isLogin(request) ? `{"access_token":"t${++issued}","expires_in":1}` : 'ok');
  });
  const headers = { authorization: 'replaced' };
  const result = await call('wrk', { ...LOGIN, url: target.url, headers });

  expect(result.login_renewals).toBeGreaterThan(0);
  expect([...lastToken.values()]).toEqual(Array(2).fill(expect.stringMatching(/^Bearer t[2-9]$/)));
  const load = target.requests.filter((request) => !isLogin(request));
  expect(distinct(load, ({ rawHeaders }) => rawHeaders.length)).toEqual([6]);
});

wrkTest.each([
  ['is rejected', 401, '{}', 2],
  ['gives a token with a line break', 200, '{"token":"a\\r\\nX-Added: 1"}', 4],
])('renewal stops, with a warning, if the login %s', async (_, status, reply, logins) => {
  let issued = 0;
  const target = await startTarget((request, response) => {
    const again = isLogin(request) && issued++ > 0;
    response.writeHead(again ? status : 200).end(again ? reply : '{"token":"first"}');
  });
  const result = await call('wrk', { ...LOGIN, url: target.url, login_renew_every: 0.5 });

  expect(issued).toBe(logins);
  expect(result.warnings.join()).toContain('The login could not be renewed');
  const load = target.requests.filter((request) => !isLogin(request));
  expect(distinct(load, ({ headers }) => headers.authorization)).toEqual(['Bearer first']);
});

// The server's clock is years behind ours.
const date = new Date(1e12).toUTCString();
const jwt = `e30.${Buffer.from(`{"exp":${1e9 + 40}}`).toString('base64url')}.x`;
test.each([
  [{ token: 't', expires_in: '60' }, 'token', [], 60],
  [{ data: { jwt: 't', expiresIn: 30 } }, 'data.jwt', [], 30],
  [{ token: jwt, expires_in: 600 }, 'token', [], 40],
  [{ token: 't' }, 'token', ['a=1; Max-Age=5'], undefined],
  [{}, undefined, ['old=1; Max-Age=0', 'sid=1; Max-Age=20'], 20],
  [{}, undefined, [`sid=1; Expires=${new Date(1e12 + 50_000).toUTCString()}`], 50],
  [{}, undefined, [`TOKEN=${jwt}`], 40],
])('the lifetime of %j, %s, %j is %s', (body, field, cookies, seconds) => {
  const headers = { date, 'set-cookie': cookies };
  expect(loginLifetime({ status: 200, headers, text: JSON.stringify(body) }, field)).toBe(seconds);
});
