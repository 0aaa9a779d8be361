import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { vaultService } from '../../../../src/core/platform/store/vault.ts';
import { wifiOf } from '../../../../src/simulator/state/configuration.ts';
import { query } from '../../audit/support.ts';
import { everyWay } from '../../products/network/classic/support.ts';
import {
  failure,
  isUpdate,
  openFleet,
  PASSPHRASE,
  passphrasesOf,
  shops,
  sitesOf,
  staffOf,
  stepsIn,
  upon,
} from './support.ts';

const ROTATE = 'fleet rotate-wifi Staff --all-controllers --soak 0';

const savedIn = (path, column = 4) =>
  readFileSync(path, 'utf8')
    .trim()
    .split('\n')
    .slice(1)
    .map((line) => line.split(',')[column]);

const storeBytes = ({ dataDirectory }) =>
  readdirSync(dataDirectory)
    .map((name) => readFileSync(join(dataDirectory, name), 'latin1'))
    .join();

/** What rollouts keep encrypted, decrypted. */
async function sealedText({ home, runtime }) {
  const vault = await runtime.use(vaultService);
  const rows = query(home, 'select id, sealed from rollout_secrets');
  return JSON.stringify(rows.map(({ id, sealed }) => vault.open(sealed, id)));
}

describe('fleet rotate-wifi', () => {
  it('sets one passphrase by every way in, and changes nothing else', async () => {
    const { sim, home } = await openFleet(everyWay());
    const expected = structuredClone(sitesOf(sim).map(wifiOf));
    for (const [staff] of expected) staff.securityConfiguration.passphrase = PASSPHRASE;
    const line = `${ROTATE} --passphrase-file - --confirm`;
    expect(await home.ok(line, { stdin: `${PASSPHRASE}\n` })).toMatchObject({
      counts: { verified: 4 },
    });
    expect(sitesOf(sim).map(wifiOf)).toEqual(expected);
    expect(await home.ok(line, { stdin: PASSPHRASE })).toMatchObject({ changed: false });
  });

  it('generates one for each site, saved privately before any is applied, and shown nowhere', async () => {
    const fleet = await openFleet(shops(3));
    const { sim, home } = fleet;
    const path = join(home.directory, 'staff.csv');
    const line = `${ROTATE} --generate --out staff.csv`;
    const preview = await home.run(`${line} --dry-run`);
    expect([preview.code, existsSync(path)]).toEqual([0, false]);

    let saved;
    upon(sim, isUpdate, () => (saved = savedIn(path)));
    const outputs = [await home.run(`${line} --confirm`)];
    expect([outputs[0].code, passphrasesOf(sim), new Set(saved).size]).toEqual([0, saved, 3]);
    expect(statSync(path).mode & 0o777).toBe(0o600);

    outputs.push(await home.json('rollout status'), await home.json('audit search'));
    const everything = JSON.stringify(outputs) + storeBytes(home) + (await sealedText(fleet));
    expect(saved.filter((passphrase) => everything.includes(passphrase))).toEqual([]);
    expect(savedIn(path, 5)).toEqual(['yes', 'yes', 'yes']);

    expect(await home.fails(`${line} --confirm`)).toMatchObject({ exit: 2 });
    expect([savedIn(path), passphrasesOf(sim)]).toEqual([saved, saved]);
  });

  it('keeps the file saying which are in force, through a halt, a resume and an undo', async () => {
    const { sim, home, rotate, resume, apply } = await openFleet(shops(3));
    const out = join(home.directory, 'staff.csv');
    let atFirst;
    upon(sim, isUpdate, () => (atFirst = savedIn(out, 5)));
    sim.failNext({ target: 'shop-2', method: 'PUT' }, { status: 400 });
    const rollout = await rotate({ passphrase: undefined, generate: true, out, max_wave: 1 });
    expect([atFirst, savedIn(out, 5)]).toEqual([Array(3).fill('unknown'), ['yes', 'no', 'no']]);

    await resume(rollout);
    expect([savedIn(out), savedIn(out, 5)]).toEqual([passphrasesOf(sim), Array(3).fill('yes')]);
    expect(statSync(out).mode & 0o777).toBe(0o600);
    await apply('undo', {});
    expect(savedIn(out, 5)).toEqual(Array(3).fill('no'));
  });

  it('takes the passphrase at a hidden prompt', async () => {
    const { sim, home } = await openFleet(shops(1));
    const terminal = home.terminal(`${ROTATE} --ask-passphrase --confirm`);
    await terminal.answer(/New Wi-Fi password/, PASSPHRASE);
    await terminal.answer(/The same again/, PASSPHRASE);
    expect((await terminal.done).stdout).not.toContain(PASSPHRASE);
    expect(passphrasesOf(sim)).toEqual([PASSPHRASE]);
  });

  it.each(['--passphrase-file new.txt', '--passphrase-env NEW'])(
    'refuses the prompt together with %s',
    async (other) => {
      const { home } = await openFleet(shops(1));
      expect((await home.fails(`${ROTATE} --ask-passphrase ${other}`)).message).toMatch(
        /cannot also/,
      );
    },
  );

  it('applies none that it could not save', async () => {
    const { sim, home, call, rotate } = await openFleet(shops(2));
    const folder = join(home.directory, 'unplugged');
    mkdirSync(folder);
    upon(
      sim,
      () => true,
      () => rmSync(folder, { recursive: true }),
    );
    const error = await failure(rotate({ out: join(folder, 'staff.csv') }));
    expect([error.code, sim.requests.filter(isUpdate)]).toEqual(['file_error', []]);
    expect((await call('list_rollouts')).count).toBe(0);
  });

  it('keeps the passphrase, encrypted, while it is halted, and not after an abort', async () => {
    const fleet = await openFleet(shops(3));
    const { sim, home, rotate, apply } = fleet;
    sim.console('shop-2').faults.ignoredFields = ['securityConfiguration'];
    const rollout = await rotate({ max_wave: 1 });
    expect(rollout).toMatchObject({
      state: 'halted',
      exit: 1,
      counts: { verified: 1, failed: 1, untouched: 1 },
    });
    expect(await sealedText(fleet)).toContain(PASSPHRASE);
    expect(storeBytes(home) + JSON.stringify(rollout)).not.toContain(PASSPHRASE);

    await apply('abort_rollout', { rollout_id: rollout.id });
    expect(await sealedText(fleet)).not.toContain(PASSPHRASE);
  });

  it('skips by name the networks that have no one passphrase', async () => {
    const { sim, rotate } = await openFleet(shops(5));
    const [open, enterprise, perUser, other] = sitesOf(sim).map(staffOf);
    open.securityConfiguration = { type: 'OPEN' };
    enterprise.securityConfiguration = { type: 'WPA2_ENTERPRISE' };
    const presharedKeys = [{ network: { type: 'NATIVE' }, passphrase: 'one of several' }];
    perUser.securityConfiguration = { type: 'WPA2_PERSONAL', presharedKeys };
    other.name = 'Staff 5G';
    const rollout = await rotate();
    expect(
      stepsIn(rollout, 'skipped').map((step) => `${step.controller} ${step.name}: ${step.detail}`),
    ).toEqual([
      'shop-1 Staff: It is an open network.',
      'shop-2 Staff: It is an enterprise network.',
      'shop-3 Staff: It has per-user keys.',
      'shop-4 Staff: There is no such network here.',
    ]);
    expect([rollout.exit, sim.requests.filter(isUpdate).map(({ target }) => target)]).toEqual([
      0,
      ['shop-5'],
    ]);
  });

  it.each([
    ['an SSID that no site has', { ssid: 'Staf' }, /Did you mean.*Staff/],
    ['a short passphrase', { passphrase: 'short' }, /8 to 63/],
    ['no passphrase', { passphrase: undefined }, /--generate/],
    ['a passphrase and --generate', { generate: true }, /Use one of/],
    ['--generate with nowhere to save', { passphrase: undefined, generate: true }, /--out/],
    ['saving to stdout', { out: '-' }, /never printed/],
  ])('refuses %s', async (_, input, words) => {
    const { sim, rotate } = await openFleet(shops(1));
    const { message, hint } = await failure(rotate(input));
    expect([`${message} ${hint}`, sim.requests.filter(isUpdate)]).toEqual([
      expect.stringMatching(words),
      [],
    ]);
  });
});

describe('a reply that is lost', () => {
  it('after the change was made is settled by reading', async () => {
    const { sim, rotate } = await openFleet(shops(2));
    sim.failNext({ method: 'PUT' }, { drop: 'after' });
    expect([(await rotate()).exit, sim.requests.filter(isUpdate).length]).toEqual([0, 2]);
  });

  it('before it was made halts the rollout, and a resume makes it', async () => {
    const { sim, rotate, resume } = await openFleet(shops(2));
    sim.failNext({ method: 'PUT' }, { drop: true });
    const rollout = await rotate();
    expect(rollout).toMatchObject({ state: 'halted', counts: { failed: 1, untouched: 1 } });
    expect([(await resume(rollout)).exit, passphrasesOf(sim)]).toEqual([
      0,
      [PASSPHRASE, PASSPHRASE],
    ]);
  });
});

describe('rollout undo', () => {
  it('puts back each old passphrase, unless it has been changed again', async () => {
    const { sim, home, rotate } = await openFleet(everyWay());
    const [, ...old] = passphrasesOf(sim);
    const { id } = await rotate();
    staffOf(sitesOf(sim)[0]).securityConfiguration.passphrase = 'set by the customer';
    const { code, body } = await home.json(`rollout undo ${id.slice(0, 8)} --confirm`);
    expect([code, body]).toMatchObject([3, { undoes: id, counts: { verified: 3, skipped: 1 } }]);
    expect(passphrasesOf(sim)).toEqual(['set by the customer', ...old]);
  });

  it('ends a rollout that has halted, and reverses as far as it got', async () => {
    const { sim, call, rotate, apply } = await openFleet(shops(3));
    const old = passphrasesOf(sim);
    sim.failNext({ target: 'shop-2', method: 'PUT' }, { status: 400 });
    const { id: rollout_id } = await rotate({ max_wave: 1 });
    expect(await apply('undo_rollout', { rollout_id })).toMatchObject({
      exit: 0,
      counts: { planned: 1 },
    });
    expect([passphrasesOf(sim), (await call('rollout_status', { rollout_id })).state]).toEqual([
      old,
      'aborted',
    ]);
  });

  it('says when the old passphrases are no longer kept', async () => {
    const { rotate, apply } = await openFleet(shops(1), { UNIFI_UNDO_RETENTION: '0.001' });
    expect(await apply('undo_rollout', { rollout_id: (await rotate()).id })).toMatchObject({
      changed: false,
      skipped: [{ reason: expect.stringContaining('no longer kept') }],
    });
  });

  it('is refused for an upgrade', async () => {
    const { upgrade, apply } = await openFleet(shops(1));
    const error = await failure(apply('undo_rollout', { rollout_id: (await upgrade()).id }));
    expect(error.message).toContain('cannot be undone');
  });
});
