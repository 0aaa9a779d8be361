// The heaviest users and applications, ranked over every selected site.
import * as z from 'zod';
import { placeOf, type Site, targetOfSite } from '../../../fleet/model.ts';
import { wayFor } from '../../../tool/needs.ts';
import { sweepTargets } from '../../../tool/sweep-targets.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { sinceInput } from '../since-input.ts';
import { classicOnly, needs, onSite } from '../site.ts';
import { catalogueNames, describeApplication } from './applications.ts';
import { type ClientUsage, readClientUsage, totalOf, type Usage } from './client-usage.ts';

type ApplicationUsage = ClientUsage['applications'][number];

export const listTopClients = defineTool({
  ...classicOnly,
  module: onSite.module,
  target: 'fleet',
  name: 'list_top_clients',
  tier: 'read',
  description:
    "Rank the clients and applications that use the most bandwidth, at one site or across the fleet. A site with no gateway, or before Network 9.1, counts from when each client connected: see each row's `since`.",
  tags: ['top talkers', 'heaviest users', 'data usage', 'traffic', 'hog', 'downloads', 'DPI'],
  input: {
    since: sinceInput('24h'),
    limit: z.int().positive().max(100).default(10).describe('How many clients and applications'),
  },
  async run({ since, limit }, context) {
    const fleet = await context.fleet();
    const heaviest = <Row extends Usage>(rows: Row[], most = limit) =>
      rows
        .filter((row) => totalOf(row) > 0)
        .sort((one, other) => totalOf(other) - totalOf(one))
        .slice(0, most);

    const { answers, errors } = await sweepTargets(
      context,
      context.selection,
      { target: 'site', needs },
      async (target, signal) => {
        const site = target.site as Site;
        const api = await fleet.within({ signal }).api(site.console);
        await wayFor(needs, { api, console: site.console }, 'ranking clients by traffic');
        const usage = await readClientUsage({ api, site }, since);
        const applications = addUp(usage.flatMap((client) => client.applications));
        const clients = heaviest(usage).map(({ applications: own, ...client }) => ({
          ...placeOf(targetOfSite(site)),
          ...client,
          mainId: heaviest(own, 1)[0]?.id,
        }));
        const shown = [
          ...heaviest(applications).map(({ id }) => id),
          ...clients.flatMap(({ mainId }) => mainId ?? []),
        ];
        return { clients, applications, names: await catalogueNames(api, [...new Set(shown)]) };
      },
    );

    // Ids are the same on every console, so one that has the catalogue names them for the others.
    const names = new Map(answers.flatMap((answer) => answer.names));
    const nameOf = (id: number) => names.get(id) ?? describeApplication(id);
    const clients = heaviest(answers.flatMap((answer) => answer.clients));
    const applications = heaviest(addUp(answers.flatMap((answer) => answer.applications)));
    return {
      ...listOf(
        clients.map(({ mainId, ...client }) => ({
          ...client,
          application_name: mainId === undefined ? null : nameOf(mainId),
        })),
      ),
      applications: applications.map(({ id, ...usage }) => ({ name: nameOf(id), ...usage })),
      errors,
    };
  },
});

function addUp(usages: ApplicationUsage[]): ApplicationUsage[] {
  const totals = new Map<number, ApplicationUsage>();
  for (const { id, download_bytes, upload_bytes } of usages) {
    const total = totals.get(id) ?? { id, download_bytes: 0, upload_bytes: 0 };
    total.download_bytes += download_bytes;
    total.upload_bytes += upload_bytes;
    totals.set(id, total);
  }
  return [...totals.values()];
}
