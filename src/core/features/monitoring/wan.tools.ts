import * as z from 'zod';
import { DuplicateRoutes } from '../../fleet/duplicate-routes.ts';
import { LOCAL_CONSOLE, type Site, targetOfSite } from '../../fleet/model.ts';
import { sameWords } from '../../fleet/names.ts';
import { placeFields, placeName } from '../../fleet/place-key.ts';
import { retireLine, SiteMemories } from '../../fleet/site-memories.ts';
import { readSiteStatus } from '../../products/network/sites/site-status.ts';
import type { SiteContext } from '../../tool/context.ts';
import { onlyStep } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import type { SiteStatus } from '../../unifi/model.ts';
import type { SiteMemory } from '../../unifi/site-memory.ts';
import { noSuch } from '../../util/choose.ts';
import { orElse, UnifiError } from '../../util/errors.ts';
import { readLive } from '../inventory/live.ts';
import { checkHealth } from './health/check.ts';
import { recordHealth } from './health/snapshots.ts';

export const retireWan = defineTool({
  name: 'retire_wan',
  module: 'fleet',
  tier: 'write',
  description:
    'Stop expecting an internet line that is gone for good, so that its site is no longer degraded. ' +
    'It counts again once it is seen to work. No controller is changed.',
  tags: ['uplink', 'backup line', 'cancelled', 'decommission', 'forget', 'unplugged'],
  target: 'site',
  input: {
    wan: z
      .string()
      .trim()
      .min(1)
      .describe("The line: its port, such as WAN2, or its network's name"),
  },
  async plan({ wan }, context) {
    const memories = await SiteMemories.load(context, [context.controller]);
    // A site that does not answer still has the lines that are remembered.
    const status = await orElse(readSiteStatus(context, memories), undefined);
    const memory = memories.of(context.site);
    const port = choosePort(wan, memory, status);
    const target = targetOfSite(context.site);
    const name = `${port} at ${placeName(target)}`;
    const result = { ...placeFields(target), name, wan: port, retired: true };

    if (status?.wanPorts.some((line) => line.name === port && line.up)) {
      throw new UnifiError('conflict', `${name} is working, so it cannot be retired.`, {
        hint: 'Retire it once it is disconnected. `unifi fleet wan` shows each line.',
      });
    }
    const step = { summary: `Retire ${name}`, target: { name }, data: result };
    return { steps: memory.lines.get(port) === 'retired' ? [] : [step], unchanged: result };
  },
  async apply(plan, context) {
    const result = onlyStep(plan).data;
    const routes = await routesTo(context);
    await retireLine(await context.store(), routes, result.wan);
    for (const route of routes) await refreshSnapshots(context, route);
    return result;
  },
  undo: 'The line counts again once it is seen to work.',
});

function choosePort(query: string, { layout, lines }: SiteMemory, status: SiteStatus | undefined) {
  const networks = layout.wans?.networks ?? [];
  const reported = [...(status?.wanPorts ?? []), ...(status?.uplinks ?? [])].map(
    ({ name }) => name,
  );
  const ports = [...new Set([...reported, ...lines.keys(), ...networks.map(({ port }) => port)])];
  // The first port is `WAN` to the API, and WAN1 on the gateway's case.
  const spelled = query
    .toUpperCase()
    .replace(/\s/g, '')
    .replace(/^WAN1$/, 'WAN');
  const port =
    ports.find((known) => known.toUpperCase() === spelled) ??
    networks.find(({ name }) => name !== null && sameWords(name, query))?.port;
  if (port === undefined) throw noSuch('WAN', query, ports.sort());
  return port;
}

/** The site by each route that the caller sees, since health may be read by any of them. */
async function routesTo({ fleet: open, console, site }: SiteContext): Promise<Site[]> {
  const fleet = await open();
  const consoles = fleet.controllers().flatMap((controller) => fleet.consoles(controller));
  const others = new DuplicateRoutes(consoles)
    .of(console)
    .flatMap((route) => fleet.sites(route))
    .filter((other) => other.shortName === site.shortName && other.console.controller.enabled);
  return [site, ...others.filter((other) => other.console.controller.id !== console.controller.id)];
}

/** Otherwise the worker's snapshots would show the line until its next check. */
async function refreshSnapshots(context: SiteContext, { console, shortName }: Site) {
  const request = {
    controllers: [console.controller.name],
    console: console.id === LOCAL_CONSOLE ? undefined : console.id,
    site: shortName,
  };
  const observations = await checkHealth(context, request);
  const answered = observations.filter(({ unanswered }) => !unanswered);
  if (answered.length === 0) return;
  await recordHealth(context, answered);
  await orElse(readLive(context, request, ['status']), undefined);
}
