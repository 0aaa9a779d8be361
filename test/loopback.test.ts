// The guard refuses before any packet or name lookup leaves, so these names are never contacted.
import { get } from 'node:https';
import { request } from 'undici';
import { expect, test } from 'vitest';
import { Home } from './support/cli.ts';

const ELSEWHERE = 'https://beyond-loopback.invalid';
const REFUSAL = 'Tests may reach loopback only';

test("no HTTP client in a test's own process reaches beyond loopback", async () => {
  await expect(request(ELSEWHERE)).rejects.toThrow(REFUSAL);
  await expect(fetch(ELSEWHERE)).rejects.toMatchObject({
    cause: { message: expect.stringContaining(REFUSAL) },
  });
  await expect(
    new Promise((resolve, reject) => get(ELSEWHERE, resolve).on('error', reject)),
  ).rejects.toThrow(REFUSAL);
});

test('nor does a program that a test starts', async () => {
  const script = `fetch('${ELSEWHERE}').catch((error) => console.log(error.cause.message))`;
  const { stdout } = await new Home().spawn(process.execPath, ['-e', script]).done;
  expect(stdout).toContain(REFUSAL);
});
