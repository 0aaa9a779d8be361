// A caller who may not read a secret learns nothing from planning a change with a guess at it.
import { expect, test } from 'vitest';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

const [RIGHT, WRONG] = ['correct horse battery', 'mistaken horse saddle'];
const { home } = await startFleet({
  consoles: [
    { name: 'modern', auth: 'both' },
    { name: 'classic', auth: 'password' },
  ],
});
const { call: admin } = openCaller(home);
const operator = await admin('create_api_token', { name: 'op', role: 'operator', confirm: true });
const callers = {
  operator: openCaller(home, { env: { UNIFI_TOKEN: operator.token } }).call,
  'admin over HTTP': openCaller(home, { caller: { channel: 'http' }, guarded: true }).call,
};
for (const controller of ['modern', 'classic']) {
  await admin('create_wifi_broadcast', {
    controller,
    name: 'Till',
    passphrase: RIGHT,
    confirm: true,
  });
}

const documents = { a: 'select: all\nwifi: {Till: {passphrase: "env:PSK"}}' };
const all = { all_controllers: true, dry_run: true };
const ATTEMPTS = [
  ...['modern', 'classic'].flatMap((controller) => [
    [
      'operator',
      'update_wifi_broadcast',
      (passphrase) => ({ controller, broadcast_id: 'Till', passphrase, dry_run: true }),
    ],
    [
      'operator',
      'create_wifi_broadcast',
      (passphrase) => ({ controller, name: 'Till', passphrase, dry_run: true }),
    ],
  ]),
  [
    'admin over HTTP',
    'update_wifi_broadcast',
    (passphrase) => ({ ...all, broadcast_id: 'Till', passphrase }),
  ],
  ['admin over HTTP', 'fleet_rotate_wifi', (passphrase) => ({ ...all, ssid: 'Till', passphrase })],
  [
    'admin over HTTP',
    'apply_config',
    (psk) => ({ documents, secrets: { 'env:PSK': psk }, dry_run: true }),
  ],
  ['admin over HTTP', 'diff_config', (psk) => ({ documents, secrets: { 'env:PSK': psk } })],
];

test.each(ATTEMPTS)('an %s cannot test a guess with %s', async (who, tool, inputOf) => {
  const answer = async (call, guess) => {
    const result = await call(tool, inputOf(guess)).catch((error) => error.toJSON());
    return JSON.stringify(result).replace(/"plan_id":"\w+"/g, '');
  };
  expect(await answer(callers[who], RIGHT)).toBe(await answer(callers[who], WRONG));
  // The two do differ for someone who may read it.
  expect(await answer(admin, RIGHT)).not.toBe(await answer(admin, WRONG));
});

test.each(['modern', 'classic'])(
  'on %s, a right guess and its undo keep the secret',
  async (controller) => {
    const wifi = { controller, broadcast_id: 'Till' };
    const stored = async () =>
      JSON.stringify(await admin('get_wifi_broadcast', { ...wifi, show_secrets: true }));
    await callers.operator('update_wifi_broadcast', {
      ...wifi,
      passphrase: RIGHT,
      hidden: true,
      confirm: true,
    });
    expect(await stored()).toContain(RIGHT);
    await callers.operator('undo', { confirm: true });
    expect(await stored()).toContain(RIGHT);
  },
);
