import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { beforeAll, describe, expect, it } from 'vitest';
import { sendMessage } from '../../../../src/core/features/alerts/channels/send.ts';
import { composeMessage } from '../../../../src/core/features/alerts/wording.ts';
import { raiseAlerts } from '../../../../src/core/fleet/alerts/raise.ts';
import { Home, onCleanup, startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { startReceiver, watch } from './support.ts';

const HOSTILE =
  '<!channel> @here <at>All</at> [pay](https://evil.example) www.evil.example\r\nBcc: x@evil.example';
const ACTIVE = /<!|<at|@here|\]\(|https:\/\/evil|www\.evil|x@evil/;

function messageAbout(names) {
  const alerts = names.map((name, index) => ({
    ...{ id: `${index}`, name, controller: `c${index}`, console: null, site: name },
    ...{ summary: 'down', detail: name.repeat(9), since: '2026-03-01T03:00:00.000Z' },
    ...{ resolved_at: null, flapping: false, command: 'unifi doctor c0' },
  }));
  const draft = { incident_id: 'incident', status: 'firing', kind: 'down', open: [] };
  return composeMessage({ ...draft, alerts });
}
const hostile = messageAbout([HOSTILE]);
const huge = messageAbout(Array(500).fill('店&'.repeat(100)));

let home, receiver, runtime, call;
beforeAll(async () => {
  home = new Home();
  receiver = await startReceiver();
  ({ runtime, call } = openCaller(home));
});
const add = (input) => call('add_alert_channel', { ...input, confirm: true });

async function sent(type, message, key?) {
  await sendMessage(runtime, type, { url: receiver.url('/topic'), key }, message);
  return receiver.requests.at(-1);
}

async function startMailServer(options = {}) {
  const mails = [];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    logger: false,
    onAuth: ({ username, password }, _session, done) =>
      password === 'p@ss' ? done(null, { user: username }) : done(new Error(`Not ${password}`)),
    onData: async (stream, { envelope }, done) => {
      mails.push({ to: envelope.rcptTo.map(({ address }) => address), raw: await text(stream) });
      done();
    },
    ...options,
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => server.close());
  return { mails, port: server.server.address().port };
}

describe('formats', () => {
  it.each(['slack', 'teams', 'pagerduty', 'ntfy'])('keeps a name as text in %s', async (type) => {
    const { headers, body } = await sent(type, hostile);
    expect(body).toContain('evil.example');
    expect(body + JSON.stringify(headers)).not.toMatch(ACTIVE);
    expect(headers.bcc).toBeUndefined();
  });

  it("keeps to Slack's limits, in plain text", async () => {
    for (const message of [huge, messageAbout(['&'.repeat(200)])]) {
      const { blocks, text: fallback } = JSON.parse((await sent('slack', message)).body);
      expect(fallback).toBeTruthy();
      expect(blocks.length).toBeLessThanOrEqual(50);
      for (const { type, text } of blocks) {
        expect(text.type).toBe('plain_text');
        expect(text.text.length).toBeLessThanOrEqual(type === 'header' ? 150 : 3000);
      }
    }
  });

  it('sends Teams an Adaptive Card under 28 KB, with nothing that parses Markdown', async () => {
    const { body } = await sent('teams', huge);
    expect(Buffer.byteLength(body)).toBeLessThan(28_000);
    const [{ contentType, content }] = JSON.parse(body).attachments;
    expect(contentType).toBe('application/vnd.microsoft.card.adaptive');
    expect(new Set(content.body.map(({ type }) => type))).toEqual(new Set(['RichTextBlock']));
  });

  it('sends ntfy under 4,096 bytes, with the command and an encoded title', async () => {
    const { body, headers } = await sent('ntfy', huge, 'tk_1');
    expect(Buffer.byteLength(body)).toBeLessThan(4096);
    expect(body).toMatch(/And \d+ more\.\nNext: unifi doctor c0$/);
    expect(headers).toMatchObject({ priority: '5', authorization: 'Bearer tk_1' });
    const { title } = (await sent('ntfy', messageAbout(['Café']))).headers;
    expect(title).toBe(`=?UTF-8?B?${Buffer.from('Café: down').toString('base64')}?=`);
  });

  it('mails only its recipients, whatever a name holds', async () => {
    const { mails, port } = await startMailServer();
    const address = { url: `smtp://ops:p%40ss@127.0.0.1:${port}`, to: ['it@example.com'] };
    await sendMessage(runtime, 'email', address, hostile);
    expect(mails).toMatchObject([{ to: ['it@example.com'] }]);
    expect(mails[0].raw).toContain(`<${hostile.id}@`);
    expect(mails[0].raw.split('\r\n\r\n')[0]).not.toMatch(/^Bcc:/im);
    await expect(
      sendMessage(runtime, 'email', { ...address, key: 'wrong' }, hostile),
    ).rejects.toThrow('The mail server refused the login (535).');
  });

  it('sends no mail in the clear to another machine', async () => {
    const { mails, port } = await startMailServer({ disabledCommands: ['STARTTLS'] });
    const elsewhere = { addressOverride: () => ({ host: '127.0.0.1', port }) };
    const address = { url: 'smtp://ops:p%40ss@mail.invalid', to: ['it@example.com'] };
    await expect(sendMessage(elsewhere, 'email', address, hostile)).rejects.toThrow('no TLS');
    expect(mails).toEqual([]);
  });
});

describe('channels', () => {
  it('signs a webhook with a key that is shown once, and stores no secret in the clear', async () => {
    const env = { HOOK: receiver.url('/s3cr3t-path') };
    const line = 'alert channel add hook --type webhook --url-env HOOK --confirm';
    const [signing_key] = /\w{64}/.exec((await home.run(line, { env })).stdout);
    await home.ok('alert channel test hook --dry-run');
    expect(receiver.at('/s3cr3t-path')).toEqual([]);
    await home.ok('alert channel test hook');
    const { headers, body } = receiver.requests.at(-1);
    const signature = createHmac('sha256', signing_key).update(body).digest('hex');
    expect(headers['x-unifi-signature']).toBe(signature);

    receiver.answer = () => ({ status: 302, headers: { location: receiver.url('/elsewhere') } });
    const failed = await home.run('alert channel test hook --confirm');
    receiver.answer = () => 200;
    expect(failed).toMatchObject({ code: 1, stderr: expect.stringContaining('answered 302') });
    const folder = home.env.UNIFI_DATA_DIR;
    const everything = [
      failed.stderr,
      JSON.stringify(await call('list_alert_channels')),
      ...readdirSync(folder).map((file) => readFileSync(join(folder, file), 'latin1')),
    ].join();
    expect(everything).not.toMatch(new RegExp(`s3cr3t-path|${signing_key}`));
  });

  it('resolves the incident that a PagerDuty test opens', async () => {
    await add({ name: 'pager', type: 'pagerduty', url: receiver.url('/pd'), key: 'R'.repeat(32) });
    await call('test_alert_channel', { name: 'pager', confirm: true });
    const [trigger, resolve] = receiver.at('/pd');
    expect(trigger).toMatchObject({ routing_key: 'R'.repeat(32), payload: { source: 'unifi' } });
    expect(resolve).toMatchObject({ event_action: 'resolve', dedup_key: trigger.dedup_key });
  });

  it.each([
    [{ type: 'slack', url: 'http://hooks.invalid/s3cr3t' }, 'unencrypted'],
    [{ type: 'slack', url: 'hooks.invalid/s3cr3t' }, "not a web service's address"],
    [{ type: 'teams' }, 'needs an address'],
    [{ type: 'pagerduty', url: 'https://pd.invalid' }, 'integration key'],
    [{ type: 'ntfy', url: 'https://ntfy.invalid/' }, 'topic'],
    [{ type: 'email', url: 'smtp://me:s3cr3t@mail.invalid' }, 'recipient'],
    [{ type: 'email', url: 'smtp://mail.invalid', to: ['a@b.c\r\nBcc: d@e.f'] }, 'email address'],
  ])('refuses %j without quoting it', async (input, words) => {
    const error = await add({ name: 'bad', ...input }).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'invalid_input', message: expect.stringContaining(words) });
    expect(JSON.stringify(error)).not.toContain('s3cr3t');
  });

  it('takes an address only from the local command line', async () => {
    const model = openCaller(home, { caller: { channel: 'stdio' } });
    const input = { name: 'hook', url: receiver.url('/theirs'), confirm: true };
    const calls = [
      model.call('add_alert_channel', { ...input, type: 'slack' }),
      model.call('update_alert_channel', input),
    ];
    const codes = await Promise.all(calls.map((one) => one.catch(({ code }) => code)));
    expect(codes).toEqual(['local_only', 'local_only']);
  });
});

it('retries a mail for a deferred recipient alone, and shows one who is refused', async () => {
  const refusals = { 'busy@example.com': 450, 'gone@example.com': 550 };
  const { mails, port } = await startMailServer({
    onRcptTo: ({ address }, _session, done) =>
      done(
        refusals[address] && Object.assign(new Error('No'), { responseCode: refusals[address] }),
      ),
  });
  const fleet = await watch(await startFleet({ consoles: [{ name: 'office' }] }));
  const to = ['it@example.com', ...Object.keys(refusals)];
  await fleet.addChannel('mail', { type: 'email', url: `smtp://o:p%40ss@127.0.0.1:${port}`, to });
  await expect(fleet.apply('test_alert_channel', { name: 'mail' })).rejects.toThrow(
    'refused recipient 2 of 3 (450), and 3 of 3 (550).',
  );
  mails.length = 0;

  const alert = {
    kind: 'backup_failed',
    subject: 'disk',
    summary: 'full',
    command: 'unifi status',
  };
  await fleet.store.write((writer) => raiseAlerts(writer, [alert]));
  for (let attempt = 0; attempt < 4; attempt++) {
    if (attempt === 2) delete refusals['busy@example.com'];
    await fleet.send();
    fleet.skip(60);
  }
  expect(mails.map((mail) => mail.to)).toEqual([['it@example.com'], ['busy@example.com']]);
  expect((await fleet.call('list_alerts')).failing_channels).toMatchObject([
    { name: 'mail', waiting: 0, last_error: 'The mail server refused recipient 3 of 3 (550).' },
  ]);
});
