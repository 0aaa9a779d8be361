// Upstream servers that speak only protocol 2026-07-28.
import { once } from 'node:events';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Home, ROOT } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { CONFIRMED } from './support.ts';

const SERVER = join(ROOT, 'test/core/features/upstreams/modern-server.js');

const LAUNCHES = {
  stdio: () => ({ command: [process.execPath, SERVER] }),
  async http(home) {
    const [line] = await once(home.spawn(process.execPath, [SERVER, 'http']).child.stdout, 'data');
    return { url: String(line).trim() };
  },
};

describe.each(Object.keys(LAUNCHES))('over %s', async (transport) => {
  const home = new Home();
  const { call } = openCaller(home);
  const launch = await LAUNCHES[transport](home);
  await call('add_upstream', { name: 'new', trust_hints: true, ...launch }, CONFIRMED);

  test('a tool is found and called, and its structured result need not be an object', async () => {
    expect(await call('new__locate', { region: 'north' })).toMatchObject({
      server: 'new',
      structuredContent: ['north'],
    });
  });

  test("a tool that asks a question fails as the tool's error, and the server stays healthy", async () => {
    await expect(call('new__interview')).rejects.toMatchObject({ code: 'api_error' });
    expect((await call('list_upstreams')).data).toMatchObject([{ failures: 0 }]);
  });

  test('a notice of new tools is followed', async () => {
    await call('new__grow');
    await expect
      .poll(() => call('new__sprout'), { timeout: 30_000 })
      .toMatchObject({ content: [{ text: 'New.' }] });
  });
});
