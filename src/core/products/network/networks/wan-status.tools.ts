// A site's internet lines as they are now, and testing their speed.
import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { requireOnline } from '../../../fleet/routes.ts';
import { SiteMemories } from '../../../fleet/site-memories.ts';
import { follow } from '../../../tool/follow.ts';
import { onlyStep } from '../../../tool/plan.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { orElse, UnifiError } from '../../../util/errors.ts';
import { duration } from '../../../util/values.ts';
import { siteDevices } from '../devices/devices.ts';
import { EITHER_API } from '../modules.ts';
import { classicOnly, labelOf, onSite, requireClassic, sending } from '../site.ts';
import { readSiteStatus, statusFromConsole } from '../sites/site-status.ts';
import { readSpeedTests, type SpeedTest } from './speed-tests.ts';

export const listWanStatus = defineTool({
  ...onSite,
  name: 'list_wan_status',
  tier: 'read',
  needs: EITHER_API,
  description:
    "Show the state of one site's internet lines: up or down, in use, ISP, address, latency, availability and the latest speed test.",
  tags: ['uplink', 'failover', 'speed test results', 'broadband'],
  input: {},
  async run(_, context) {
    const memories = await SiteMemories.load(context, [context.controller]);
    // The cloud's record does not say which line is in use, so the console is asked if it can be.
    const hasClassic = (await orElse(context.api.capabilities(), undefined))?.classic;
    const [{ uplinks, gatewayOffline }, tests] = await Promise.all([
      hasClassic ? statusFromConsole(context, memories) : readSiteStatus(context, memories),
      hasClassic ? orElse(readSpeedTests(context), []) : [],
    ]);
    // The cloud's record of a disconnected console still shows its lines as up.
    requireOnline(context.console);
    // A test that names no line can be placed only where there is one.
    const testOf = (name: string) =>
      tests.find(({ wan }) => (wan === null ? uplinks.length === 1 : wan === name));
    return listOf(
      uplinks.map(({ name, up, active, isp, ip, latencyMs, availabilityPercent }) => ({
        name,
        // An offline gateway's lines are as they were when it was last heard from.
        up: !gatewayOffline && up,
        active: !gatewayOffline && active,
        isp,
        ip,
        latency_ms: gatewayOffline ? null : latencyMs,
        availability_percent: availabilityPercent,
        speed_test: testOf(name) ?? null,
      })),
    );
  },
});

export const runSpeedTest = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'run_speed_test',
  tier: 'write',
  description:
    "Measure a site's internet speed from its gateway. The test fills the line for about half a minute.",
  tags: ['speedtest', 'throughput', 'download', 'upload', 'broadband', 'WAN', 'ISP'],
  input: {
    wait: z.boolean().default(true).describe('Wait for the result'),
    wait_timeout_seconds: duration.prefault('2m').describe('Give up waiting after this long'),
  },
  async plan(_, context) {
    await requireClassic(context, 'testing the speed');
    const gateways = (await siteDevices(context)).filter(({ role }) => role === 'gateway');
    const gateway = gateways.find(({ state }) => state === 'ONLINE');
    if (!gateway) {
      const problem = gateways.length > 0 ? 'its gateway is not online' : 'it has no UniFi gateway';
      throw new UnifiError(
        gateways.length > 0 ? 'conflict' : 'unsupported',
        `${titleOf(context)} cannot run a speed test: ${problem}.`,
        { hint: 'See its devices with `unifi device list`.' },
      );
    }
    const name = labelOf(gateway);
    const request = classicCommand(context.site, 'devmgr', 'speedtest');
    return {
      steps: [sending(`Run a speed test from ${name}`, name, request, { name })],
      warnings: ['It fills the line for about half a minute, and uses data on a metered one.'],
    };
  },
  async apply(plan, context, { wait, wait_timeout_seconds }) {
    const { name, request } = onlyStep(plan).data;
    // By the controller's clock, which may differ from ours.
    const previous = (await readSpeedTests(context))[0]?.time ?? '';
    await context.api.classic.request(request);

    const result = { name, waited: wait, speed_test: null as SpeedTest | null };
    if (!wait) return result;
    await follow(context, wait_timeout_seconds, async () => {
      const [latest] = await readSpeedTests(context);
      if (latest && latest.time > previous) result.speed_test = latest;
      // The gateway's row fills in as the test runs, and the upload comes last.
      const isDone = result.speed_test && (result.speed_test.wan ?? result.speed_test.upload_mbps);
      return isDone ? { status: 'verified' } : { status: 'accepted', detail: 'Testing the line.' };
    });
    return result;
  },
  verify(_, __, { waited, speed_test }) {
    if (speed_test?.download_mbps && speed_test.upload_mbps)
      return Promise.resolve({ status: 'verified' });
    const later = 'See `unifi wan status` in a minute.';
    if (!waited) return Promise.resolve({ status: 'accepted', detail: later });
    const detail = speed_test
      ? 'The test measured nothing in at least one direction. The line may be down.'
      : `The gateway gave no result in time. ${later}`;
    return Promise.resolve({ status: 'mismatch', detail });
  },
  undo: 'It changed no setting.',
});
