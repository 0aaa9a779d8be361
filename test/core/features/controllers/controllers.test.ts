import { describe, expect, test } from 'vitest';
import { startSimulator } from '../../../../src/simulator/index.ts';
import { Home, onCleanup, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

async function unregistered(spec) {
  const sim = await startSimulator(spec);
  onCleanup(() => sim.close());
  return { sim, home: new Home() };
}

describe('controller add', () => {
  test('previews, insists on confirmation, then applies the plan that was shown', async () => {
    const { sim, home } = await unregistered({ consoles: [{ name: 'office' }] });
    const { url, api_key, fingerprint } = sim.controller('office');
    const add = `controller add office --url ${url} --fingerprint ${fingerprint} --label a=b --api-key-file -`;
    const stdin = `${api_key}\n`;

    const preview = await home.ok(`${add} --dry-run --confirm`, { stdin });
    expect(preview).toMatchObject({
      dry_run: true,
      operation: 'register_controller',
      target: { controller: 'office' },
    });
    expect(JSON.stringify(preview)).not.toContain(api_key);
    expect(await home.fails(add, { stdin })).toMatchObject({
      code: 'confirmation_required',
      exit: 2,
    });
    const exactly = `${add} --confirm --plan ${preview.plan_id}`;
    expect(await home.fails(exactly, { stdin: 'another-key' })).toMatchObject({
      code: 'plan_changed',
      exit: 1,
    });
    expect((await home.ok('controller list')).count).toBe(0);

    await home.ok(exactly, { stdin });
    expect((await home.ok('device list')).count).toBe(4);
    expect((await home.fails(`${add} -y`, { stdin })).message).toContain('already registered');
  });

  test("never takes a secret as a flag's value, nor repeats it", async () => {
    const { code, stderr } = await new Home().run(
      'controller add office --url 127.0.0.1 --api-key hunter2-secret',
    );
    expect(code).toBe(2);
    expect(stderr).toContain('--api-key-file');
    expect(stderr).not.toContain('hunter2');
  });

  test('guides a person, showing the fingerprint and hiding the key', async () => {
    const { sim, home } = await unregistered({ consoles: [{ name: 'office' }] });
    const { url, api_key, fingerprint } = sim.controller('office');
    const terminal = home.terminal('controller add');
    await terminal.answer('A name for it', 'Front Office');
    await terminal.answer('What is it', '');
    await terminal.answer('Its address', url);
    await terminal.answer('Trust this certificate', 'y');
    await terminal.answer('How do you sign in', '');
    await terminal.answer('API key:', api_key);
    await terminal.answer('Apply this', 'y');
    const { code, stdout } = await terminal.done;

    expect(code).toBe(0);
    const bare = (text) => text.replaceAll(':', '').toLowerCase();
    expect(bare(stdout)).toContain(bare(fingerprint));
    expect(stdout).not.toContain(api_key);
    expect((await home.ok('doctor front-office')).ok).toBe(true);
  });

  test("takes enuno/unifi-mcp-server's parameters", async () => {
    const { sim, home } = await unregistered({ consoles: [{ name: 'office' }] });
    const { call } = openCaller(home);
    const { url, api_key } = sim.controller('office');
    const legacy = {
      api_type: 'local',
      local_host: '127.0.0.1',
      local_port: Number(new URL(url).port),
    };
    const { registered } = await call('register_controller', {
      name: 'office',
      ...legacy,
      api_key,
      local_verify_ssl: 'false',
      make_default: 'true',
      confirm: 'yes',
    });
    expect(registered).toMatchObject({ url, insecure: true, default: true });
    expect((await call('list_devices')).count).toBe(4);
  });

  test("shares a cloud account's key, and follows it when it changes", async () => {
    const { sim, home } = await startFleet({
      accounts: [{ name: 'cloud', consoles: [{ name: 'shop' }] }],
    });
    const { call } = openCaller(home);
    const twin = { name: 'twin', cloud_account: 'cloud', confirm: true };
    await expect(
      call('register_controller', { ...twin, cloud_api_url: 'http://127.0.0.1:9' }),
    ).rejects.toMatchObject({ code: 'invalid_input' });
    await call('register_controller', twin);
    expect((await call('list_sites', { controller: 'twin' })).count).toBe(1);

    await call('update_controller', { name: 'cloud', api_key: 'a-wrong-key', confirm: true });
    await expect(call('list_sites', { controller: 'twin' })).rejects.toMatchObject({
      code: 'auth',
    });
    await call('update_controller', {
      name: 'cloud',
      api_key: sim.controller('cloud').api_key,
      confirm: true,
    });
    expect((await call('list_sites', { controller: 'twin' })).count).toBe(1);
  });
});

describe('controller update', () => {
  test('sends a stored credential to no new address', async () => {
    const { home } = await startFleet({ consoles: [{ name: 'office' }] });
    const { call } = openCaller(home);
    for (const move of [{ url: '127.0.0.1:9' }, { local_port: 9 }, { local_host: 'localhost' }]) {
      await expect(
        call('update_controller', { name: 'office', ...move, confirm: true }),
      ).rejects.toThrow(/credential again/);
    }
    await expect(
      call('import_controllers', { content: 'name,url\noffice,127.0.0.1:9', confirm: true }),
    ).rejects.toThrow(/credential again/);
  });

  test.each([
    { insecure: true },
    { local_verify_ssl: false },
    { fingerprint: 'cd'.repeat(32) },
    { fingerprint: '' },
  ])('refuses %j from an MCP caller', async (change) => {
    const home = new Home();
    const { call } = openCaller(home, { caller: { channel: 'stdio' } });
    await call('register_controller', {
      name: 'office',
      url: '127.0.0.1',
      api_key: 'some-key-1',
      fingerprint: 'ab'.repeat(32),
      confirm: true,
    });
    await expect(
      call('update_controller', { name: 'office', ...change, confirm: true }),
    ).rejects.toMatchObject({ code: 'local_only' });
  });

  test("keeps a proxy's password out of every listing and plan", async () => {
    const { home } = await startFleet({ consoles: [{ name: 'office' }] });
    const { call } = openCaller(home);
    const change = { name: 'office', proxy: 'http://jump:proxy-secret@127.0.0.1:9' };
    const shown = [
      await call('update_controller', { ...change, dry_run: true }),
      await call('update_controller', { ...change, confirm: true }),
      await call('list_controllers'),
    ];
    expect(JSON.stringify(shown)).not.toContain('proxy-secret');
    expect(shown[2].data[0].proxy).toBe('http://jump@127.0.0.1:9');
  });

  test('a disabled controller is left out of sweeps, and says so when named', async () => {
    const { home } = await startFleet({ consoles: [{ name: 'office' }, { name: 'depot' }] });
    await home.ok('controller update depot --no-enabled -y');
    expect((await home.ok('fleet health')).data.map((row) => row.controller)).toEqual(['office']);
    expect((await home.fails('device list -c depot')).message).toContain('disabled');
  });
});

describe('controller remove', () => {
  test('leaves nothing for a reused name to inherit', async () => {
    const { sim, home } = await startFleet({ consoles: [{ name: 'depot', auth: 'login' }] });
    await home.ok('site label default customer=acme -y');
    await home.ok('controller use depot');
    await home.ok('controller remove depot -y');
    await home.import(sim.controllers);
    sim.clearRequests();

    expect((await home.ok('fleet health')).data[0].labels).toEqual({});
    expect(sim.requests.filter(({ path }) => path.endsWith('/login'))).toHaveLength(1);
    expect((await home.ok('controller list')).selected).toBeNull();
  });

  test("wants the controller's name typed at the prompt", async () => {
    const { home } = await startFleet({ consoles: [{ name: 'office' }] });
    for (const [typed, code, left] of [
      ['y', 2, 1],
      ['office', 0, 0],
    ]) {
      const terminal = home.terminal('controller remove office');
      await terminal.answer('Type "office"', typed);
      expect((await terminal.done).code).toBe(code);
      expect((await home.ok('controller list')).count).toBe(left);
    }
  });
});

describe('UNIFI_API_KEY alone', () => {
  test('is a cloud account named default', async () => {
    const { sim } = await unregistered({
      accounts: [{ name: 'cloud', plainHttp: true, consoles: [{ name: 'shop' }] }],
    });
    const home = new Home({
      UNIFI_API_KEY: sim.controller('cloud').api_key,
      UNIFI_CLOUD_API_URL: sim.plainUrl('cloud'),
    });
    const { body, stderr } = await home.json('fleet health');
    expect(body.data).toMatchObject([{ controller: 'default', health: 'ok' }]);
    expect(stderr).toBe('');
    expect((await home.ok('client list')).count).toBe(6);
  });

  test('is a console with UNIFI_LOCAL_HOST, from a .env file only when that is named', async () => {
    const { sim, home } = await unregistered({ consoles: [{ name: 'office' }] });
    const { url, api_key, fingerprint } = sim.controller('office');
    const path = home.file(
      '.env',
      `UNIFI_API_KEY=${api_key}\nUNIFI_LOCAL_HOST=${url}\nunifi_local_fingerprint=${fingerprint}\n`,
    );
    expect(await home.fails('device list')).toMatchObject({
      exit: 2,
      hint: expect.stringContaining('controller add'),
    });
    expect((await home.ok('device list', { env: { UNIFI_ENV_FILE: path } })).count).toBe(4);
  });
});
