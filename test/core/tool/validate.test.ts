import { beforeAll, expect, test } from 'vitest';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

let call;
beforeAll(async () => {
  const { home } = await startFleet({ consoles: [{ name: 'office', devices: 5 }] });
  ({ call } = openCaller(home));
});

test('numbers, flags and objects may come as text, and null means absent', async () => {
  expect((await call('list_devices', { limit: '2', site_id: null })).count).toBe(2);
  expect((await call('list_devices', { all_controllers: 'false' })).errors).toBeUndefined();
  const preview = await call('update_controller', {
    name: 'office',
    labels: '{"a":"b"}',
    dry_run: 'yes',
  });
  expect(preview.changes[0].diff).toContainEqual({ field: 'labels.a', from: null, to: 'b' });
});

test('an unknown argument or tool gets the nearest name', async () => {
  await expect(call('list_devices', { limt: 1 })).rejects.toMatchObject({
    code: 'invalid_input',
    hint: expect.stringContaining('limit'),
  });
  await expect(call('list_device')).rejects.toMatchObject({
    code: 'unknown_tool',
    hint: expect.stringContaining('list_devices'),
  });
});

test('an alias runs the tool that it names', async () => {
  expect((await call('list_integration_devices')).count).toBe(5);
});

test.each([{ limit: 0 }, { limit: '2x' }, { timeout_seconds: 'soon' }, { constructor: 1 }])(
  '%j is refused as input',
  (input) => expect(call('list_devices', input)).rejects.toMatchObject({ code: 'invalid_input' }),
);

test('input nested past the limit is refused, also when it comes as text', async () => {
  const nested = `${'{"a":'.repeat(70)}1${'}'.repeat(70)}`;
  for (const labels of [JSON.parse(nested), nested]) {
    await expect(call('update_controller', { name: 'office', labels })).rejects.toMatchObject({
      code: 'limit_exceeded',
    });
  }
});
