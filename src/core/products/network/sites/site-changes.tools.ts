// Creating, renaming and deleting the sites of a self-hosted controller.
import { type Site, targetOfConsole, titleOf } from '../../../fleet/model.ts';
import { siteFrom } from '../../../fleet/registry.ts';
import { notCovered } from '../../../fleet/resolve.ts';
import { saveSite } from '../../../fleet/rows.ts';
import type { ConsoleContext, SiteContext } from '../../../tool/context.ts';
import { follow } from '../../../tool/follow.ts';
import { onlyStep } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand } from '../../../unifi/api-router.ts';
import { classicDevice, classicSite } from '../../../unifi/decode/classic.ts';
import { badResponse } from '../../../unifi/failures.ts';
import { listed } from '../../../util/choose.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import { fold } from '../../../util/nearest.ts';
import { adoptedDeviceRows } from '../devices/device-rows.ts';
import { nameInput } from '../name-input.ts';
import { classicOnly, labelOf, send, sending } from '../site.ts';
import { type ListedSite, listedSites } from './listed-sites.ts';
import { requireSelfHosted } from './self-hosted.ts';

const common = { module: 'sites', ...classicOnly };

/** The controller caches its list of sites for about 10 seconds. */
const LIST_WAIT_SECONDS = 30;

/**
 * Waits for the list to show the site under `name`, or with no name not at all. Until then, the
 * next command to read the list would overwrite what has just been stored.
 */
function followList(context: ConsoleContext, shortName: string, name?: string) {
  return follow(context, LIST_WAIT_SECONDS, async () => {
    const site = (await listedSites(context)).find((one) => one.shortName === shortName);
    return site?.name === name
      ? { status: 'verified' }
      : { status: 'accepted', detail: "The controller's list of sites does not show it yet." };
  });
}

async function store(context: ConsoleContext, site: Site): Promise<void> {
  const { registry } = await context.fleet();
  await registry.editControllers([site.console.controller], (writer) => saveSite(writer, site));
}

function own(sites: ListedSite[], context: SiteContext): ListedSite {
  const site = sites.find(({ shortName }) => shortName === context.site.shortName);
  if (site) return site;
  throw new UnifiError('not_found', `${titleOf(context)} is no longer listed.`, {
    hint: 'If it has been deleted, stop watching it with `unifi site forget`.',
  });
}

/** A command about sites travels through the path of one that stays. */
const carrierOf = (sites: ListedSite[]) =>
  sites.find(({ builtIn }) => builtIn) ?? sites[0] ?? { shortName: 'default' };

export const createSite = defineTool({
  ...common,
  name: 'create_site',
  tier: 'write',
  description:
    'Create an empty site on a self-hosted controller. If one has that name already, nothing changes.',
  tags: ['add', 'new customer', 'onboard', 'location'],
  target: 'console',
  input: { name: nameInput.describe("The new site's name") },
  async plan({ name }, context) {
    await requireSelfHosted(context, 'sites');
    const sites = await listedSites(context);
    const twin = sites.find((site) => fold(site.name) === fold(name));
    if (twin) {
      const { legacyId: id, shortName: internalReference } = twin;
      return { steps: [], unchanged: { id, internalReference, name: twin.name } };
    }
    const request = classicCommand(carrierOf(sites), 'sitemgr', 'add-site', { desc: name });
    const diff = [{ field: 'name', from: null, to: name }];
    return { steps: [{ ...sending(`Create the site ${name}`, name, request, {}), diff }] };
  },
  async apply(plan, context) {
    const [row = {}] = await context.api.classic.rows(onlyStep(plan).data.request);
    const site = classicSite(row);
    if (!site) throw badResponse(titleOf(context), 'the reply does not name the new site');
    await store(context, siteFrom(context.console, site));
    return { id: site.legacyId, internalReference: site.shortName, name: site.name };
  },
  verify: (_, context, { internalReference, name }) => followList(context, internalReference, name),
  undo: {
    reverse: (_plan, _context, { name }) => ({ tool: 'delete_site', input: {}, image: { name } }),
    afterApply: (_, { internalReference: shortName }) => ({
      tool: 'delete_site',
      input: {},
      image: { shortName },
    }),
  },
});

export const renameSite = defineTool({
  ...common,
  name: 'rename_site',
  tier: 'write',
  description:
    'Give a site on a self-hosted controller a new name. Its short name, labels and history stay.',
  tags: ['relabel', 'customer', 'description'],
  target: 'site',
  input: { name: nameInput.describe('The new name') },
  async plan({ name }, context) {
    await requireSelfHosted(context, 'sites');
    const sites = await listedSites(context);
    const site = own(sites, context);
    const result = { name, previous_name: site.name };
    if (site.name === name) return { steps: [], unchanged: result };
    const request = classicCommand(site, 'sitemgr', 'update-site', { desc: name });
    const step = {
      ...sending(`Rename the site ${site.name} to ${name}`, site.name, request, { result }),
      diff: [{ field: 'name', from: site.name, to: name }],
      before: { name: site.name },
    };
    const visible = (await context.fleet()).sites(context.console);
    const taken = visible.some(
      (other) => other.shortName !== site.shortName && fold(other.name) === fold(name),
    );
    const clash =
      'Another site here has that name, so commands will need the short name of either.';
    return { steps: [step], warnings: compact(taken && clash) };
  },
  async apply(plan, context) {
    const result = await send(plan, context);
    await store(context, { ...context.site, name: result.name });
    return result;
  },
  verify: (_, context, { name }) => followList(context, context.site.shortName, name),
  undo: {
    reverse(plan) {
      const { name, previous_name } = onlyStep(plan).data.result;
      return { tool: 'rename_site', input: { name: previous_name }, expect: { name } };
    },
  },
});

/** A scoped token may neither use nor learn the path of a site outside its scope. */
async function usableCarriers(others: ListedSite[], context: SiteContext): Promise<ListedSite[]> {
  const fleet = await context.fleet();
  if (!fleet.limited) return others;
  const covered = new Set(fleet.sites(context.console).map(({ shortName }) => shortName));
  const usable = others.filter(({ shortName }) => covered.has(shortName));
  if (usable.length === 0) throw notCovered(targetOfConsole(context.console));
  return usable;
}

async function planDeletion(context: SiteContext) {
  await requireSelfHosted(context, 'sites');
  const sites = await listedSites(context);
  const site = own(sites, context);
  const { name, legacyId } = site;
  if (site.builtIn || sites.length === 1) {
    throw invalid(
      `${name} is the controller's default site, and cannot be deleted.`,
      'Rename it instead, or remove its devices.',
    );
  }
  const devices = (await adoptedDeviceRows(context)).map(classicDevice);
  const others = sites.filter((other) => other !== site);
  const carrier = carrierOf(await usableCarriers(others, context));
  const request = classicCommand(carrier, 'sitemgr', 'delete-site', { site: legacyId });
  const result = { name, deleted: true, devices_deleted: devices.length };
  const gone: Site = { ...context.site, present: false, forgotten: true };
  const step = {
    ...sending(`Delete the site ${name}`, name, request, { result, gone }),
    precondition: devices.map(({ macAddress }) => macAddress).sort(),
  };
  const warnings = compact(
    devices.length > 0 &&
      `This deletes its devices too: ${listed(devices.map(labelOf))}. To keep one, use \`unifi device move\` first.`,
    'Its networks, Wi-Fi, rules and clients are deleted for good.',
  );
  return { steps: [step], warnings };
}

/** Undoes a creation. Until the controller has replied, the new site is known only by its name. */
async function planUndoOfCreation(context: ConsoleContext, made: Partial<ListedSite>) {
  const found = (await listedSites(context)).find(({ name, shortName }) =>
    made.shortName ? shortName === made.shortName : name === made.name,
  );
  if (!found) return { steps: [] };
  const plan = await planDeletion({ ...context, site: siteFrom(context.console, found) });
  if (onlyStep(plan).data.result.devices_deleted === 0) return plan;
  throw new UnifiError('conflict', `Nothing was undone, because ${found.name} has devices now.`, {
    hint: 'To delete them with it, use `unifi site delete`.',
  });
}

export const deleteSite = defineTool({
  ...common,
  name: 'delete_site',
  oneTarget: true,
  tier: 'destructive',
  description:
    'Delete a site from a self-hosted controller, with its devices and all its settings, and stop watching it.',
  tags: ['remove', 'offboard', 'decommission', 'customer left'],
  target: 'site',
  input: {},
  plan: (_, context) => planDeletion(context),
  async apply(plan, context) {
    const result = await send(plan, context);
    await store(context, onlyStep(plan).data.gone);
    return result;
  },
  async verify(plan, context) {
    const { gone } = onlyStep(plan).data;
    const verification = await followList(context, gone.shortName);
    if (verification.status !== 'verified') return verification;
    // Another process may have read the cached list meanwhile, and stored the site again.
    await store(context, gone);
    return verification;
  },
  impact: 'data-loss',
  undo: {
    reverse: () => "The site's settings and devices are gone. Only a backup brings them back.",
    restore: (_, made: Partial<ListedSite>, context: SiteContext) =>
      planUndoOfCreation(context, made),
  },
});
