import { expect, it } from 'vitest';
import { CLIENT_CHECKS, SITE_CHECKS } from '../../../../src/core/features/diagnostics/suites.ts';
import { demoFleet } from '../../../../src/simulator/index.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';
import { connectStdio } from '../../../support/mcp.ts';

/** A low estimate, as in the benchmark. */
const BYTES_PER_TOKEN = 3;

const { home } = await startFleet(demoFleet(), { UNIFI_MAX_RETRIES: '0' });
const { call } = openCaller(home);
const idsOf = (checks) => new Set(checks.map(({ id }) => id));

it('has a fault for each site check, and healthy sites', async () => {
  const { data } = await call('diagnose_site');
  expect(new Set(data.map(({ check }) => check))).toEqual(idsOf(SITE_CHECKS));
  for (const site_id of ['Harbour Dental', 'Wren Books']) {
    expect(await call('diagnose_site', { site_id })).toMatchObject({
      sites: 1,
      data: [],
      unchecked: [],
    });
  }
});

it('has a fault for each client check', async () => {
  const found = new Set();
  for (const [site_id, client_id] of [
    ['Millbrook School', 'Laptop'],
    ['Head Office', 'Front till'],
    ['Head Office', 'Tablet'],
    ['Head Office', 'Printer'],
    ['Quarry Gym', 'Label printer'],
  ]) {
    const { data } = await call('diagnose_client', { site_id, client_id });
    for (const { check, subject } of data) if (subject === client_id) found.add(check);
  }
  expect(found).toEqual(idsOf(CLIENT_CHECKS));
});

it('answers "why is this laptop slow?" over MCP in one search and one short call', async () => {
  const mcp = await connectStdio(home);
  const { data } = await mcp.ok('search_tools', { query: 'why is this laptop slow?' });
  const { content, structuredContent } = await mcp.call('call_read_tool', {
    tool: data[0].name,
    arguments: { client_id: 'Laptop', site_id: 'Millbrook School' },
  });
  expect(structuredContent.data).toMatchObject([
    { check: 'weak-signal', detail: expect.stringContaining('-83 dBm') },
    { check: 'weak-coverage', subject: 'Office AP' },
    { check: 'poe-budget', subject: 'Dock switch' },
  ]);
  expect(Buffer.byteLength(content[0].text) / BYTES_PER_TOKEN).toBeLessThan(2000);
});
