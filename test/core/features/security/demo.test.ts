// The review as its users meet it: on the demo fleet, at the command line and over MCP.
import { beforeAll, expect, it } from 'vitest';
import { demoFleet } from '../../../../src/simulator/index.ts';
import { startFleet } from '../../../support/cli.ts';
import { connectStdio } from '../../../support/mcp.ts';

let home;
beforeAll(async () => {
  ({ home } = await startFleet(demoFleet(), { UNIFI_MAX_RETRIES: '0' }));
});

it('finds nothing at the healthy site', async () => {
  const { code, stdout, stderr } = await home.run(
    'security review --site "Wren Books" --fail-on low',
  );
  expect({ code, stdout }).toEqual({ code: 0, stdout: '' });
  expect(stderr).toContain('No findings in 1 site checked.');
});

it('answers "which sites have ports open?" in one search and one call', async () => {
  const mcp = await connectStdio(home);
  const found = await mcp.ok('search_tools', { query: 'which sites have ports open?' });
  expect(found.data[0].name).toBe('security_review');
  expect(JSON.stringify(found.data[0])).toContain('exposed-port');

  const input = { tool: 'security_review', arguments: { checks: ['exposed-port'] } };
  const { content, structuredContent } = await mcp.call('call_read_tool', input);
  expect(structuredContent.data[0]).toMatchObject({ site: 'Quarry Gym', severity: 'high' });
  expect(structuredContent.data).toHaveLength(7);
  // JSON of this kind takes at least three bytes to a token.
  expect(content[0].text.length / 3).toBeLessThan(2000);
});

it('gives a model a short first page of a whole review, worst first', async () => {
  const mcp = await connectStdio(home);
  const { content, structuredContent } = await mcp.call('call_read_tool', {
    tool: 'security_review',
  });
  expect(content[0].text.length / 3).toBeLessThan(2000);
  expect(structuredContent.data[0].severity).toBe('high');
  expect(structuredContent.count).toBeGreaterThan(structuredContent.data.length);
});

it('prints commands that end the findings', async () => {
  const secret = home.file('secret', 'otter lantern quarry 71');
  const review = 'security review --site "Quarry Gym"';
  const { stdout } = await home.run(review);
  expect(stdout).toMatch(/high +Staff +\[weak-passphrase]/);
  expect(stdout).not.toContain('Welcome');
  for (const line of new Set(stdout.match(/(?<=^ +unifi ).*/gm))) {
    await home.ok(`${line.replace('FILE', secret).replace('ADDRESS', '198.51.100.7')} --confirm`);
  }
  expect(await home.ok(review)).toMatchObject({ data: [], unchecked: [] });
});
