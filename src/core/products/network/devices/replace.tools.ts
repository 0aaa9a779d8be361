// Putting a new device in an old one's place. Running it again finishes an interrupted replacement.
import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { compare } from '../../../resources/read-back.ts';
import { objectName } from '../../../resources/resource.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { diffFields } from '../../../tool/diff.ts';
import { follow, waitInputs } from '../../../tool/follow.ts';
import type { Step } from '../../../tool/plan.ts';
import { defineTool } from '../../../tool/tool.ts';
import { classicCommand, classicSitePath, classicV2Path } from '../../../unifi/api-router.ts';
import { classicDevice } from '../../../unifi/decode/classic.ts';
import { object, texts } from '../../../unifi/decode/fields.ts';
import { apiPath } from '../../../unifi/envelope.ts';
import { isAdopted } from '../../../unifi/gateway.ts';
import { listed, noId } from '../../../util/choose.ts';
import { invalid, UnifiError } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { chooseAddressed, classicOnly, onSite, requireClassic, siteRows } from '../site.ts';
import { carryOver, settingsOf } from './carried-settings.ts';
import { deviceInput } from './devices.ts';

const REPLACED = ' (replaced)';
const ADOPTION_SECONDS = 300;

interface Replacement {
  name: string;
  mac: string;
  old_mac: string;
}

interface ReplacementStep extends Replacement {
  run: (context: SiteContext) => Promise<unknown>;
}

async function rowOf(context: SiteContext, mac: string): Promise<JsonObject> {
  const rows = await siteRows(context, '/stat/device');
  return rows.find((row) => classicDevice(row).macAddress === mac) ?? {};
}

/** A device may get another id when it is adopted, so its row is read afresh. */
async function update(context: SiteContext, mac: string, fields: (row: JsonObject) => JsonObject) {
  const row = await rowOf(context, mac);
  const [{ id }, body] = [classicDevice(row), fields(row)];
  if (id === null) throw noId('device', mac, titleOf(context));
  if (Object.keys(body).length === 0) return;
  const path = classicSitePath(context.site) + apiPath`/rest/device/${id}`;
  await context.api.classic.request({ method: 'PUT', path, body });
}

async function awaitAdoption(context: SiteContext, mac: string, seconds: number): Promise<void> {
  const { status } = await follow(context, seconds, async () =>
    classicDevice(await rowOf(context, mac)).state === 'ONLINE'
      ? { status: 'verified' }
      : { status: 'accepted', detail: `${mac} is not online yet.` },
  );
  if (status === 'verified') return;
  throw new UnifiError(
    'timeout',
    `${mac} was not online after ${seconds}s, so nothing was copied.`,
    {
      hint: 'Run this again once `unifi device list` shows it online.',
    },
  );
}

const groupsPath = ({ site }: SiteContext) => `${classicV2Path(site)}/apgroups`;

/** The AP groups that have the old device and not the new. The controller fills its own group. */
async function groupsToJoin(context: SiteContext, { mac, old_mac }: Replacement) {
  const groups = await context.api.classic.rows({ path: groupsPath(context) });
  return groups.filter(({ device_macs, attr_no_delete }) => {
    const members = texts(device_macs);
    return attr_no_delete !== true && members.includes(old_mac) && !members.includes(mac);
  });
}

async function joinGroups(context: SiteContext, replacement: Replacement): Promise<void> {
  for (const group of await groupsToJoin(context, replacement)) {
    await context.api.classic.request({
      method: 'PUT',
      path: groupsPath(context) + apiPath`/${String(group._id)}`,
      body: { ...group, device_macs: [...texts(group.device_macs), replacement.mac] },
    });
  }
}

async function choosePair(context: SiteContext, oldQuery: string, newQuery: string) {
  const rows = await siteRows(context, '/stat/device');
  const devices = rows.map((row) => ({ ...classicDevice(row), row }));
  const old = await chooseAddressed(context, 'device', devices.filter(isAdopted), oldQuery);
  const heir = await chooseAddressed(context, 'device', devices, newQuery);
  if (old.macAddress === heir.macAddress) {
    throw invalid(`Both of those are ${old.label}.`, 'Name each device by its MAC.');
  }
  if (old.role === 'gateway') {
    throw invalid(
      "A site has one gateway, and its settings are the site's, so there is nothing to copy.",
      'Use `unifi device remove`, then `unifi device adopt`.',
    );
  }
  if (old.role !== heir.role) {
    throw invalid(
      `${heir.label} is not the same kind of device as ${old.label}.`,
      'Replace a switch with a switch, or an access point with an access point.',
    );
  }
  return { old, heir };
}

export const replaceDevice = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'replace_device',
  tier: 'destructive',
  description:
    "Adopt a new switch or access point in an old one's place, with its name, port and radio settings and AP groups. The old one is renamed, and stays adopted until it is removed.",
  tags: ['swap', 'RMA', 'dead', 'faulty', 'copy configuration', 'clone'],
  input: {
    device_id: deviceInput.describe('The old device: its name, MAC, IP or id'),
    replacement: z.string().trim().min(1).describe('The new device: its name, MAC or IP'),
    wait_timeout_seconds: waitInputs.wait_timeout_seconds.describe(
      'Wait this long for the adoption, rather than 5m',
    ),
  },
  async plan({ device_id, replacement, wait_timeout_seconds = ADOPTION_SECONDS }, context) {
    await requireClassic(context, 'replacing a device');
    const { old, heir } = await choosePair(context, device_id, replacement);
    const name = old.label.endsWith(REPLACED) ? old.label.slice(0, -REPLACED.length) : old.label;
    const [mac, old_mac] = [heir.macAddress, old.macAddress];
    const pair = { name, mac, old_mac };
    const steps: Step<ReplacementStep>[] = [];
    const add = (summary: string, run: ReplacementStep['run'], diff?: Step['diff']) =>
      steps.push({
        summary,
        target: { name },
        diff,
        objects: [name, heir.label],
        data: { ...pair, run },
      });

    // A device reports its ports and radios only once it is adopted.
    const isKnown = heir.state === 'ONLINE';
    if (!isAdopted(heir)) {
      const request = classicCommand(context.site, 'devmgr', 'adopt', { mac });
      add(`Adopt ${heir.label} (${mac})`, ({ api }) => api.classic.request(request));
    }
    if (!isKnown) {
      add(`Wait until ${mac} is online`, (live) => awaitAdoption(live, mac, wait_timeout_seconds));
    }
    const { fields, leftOut } = carryOver(old.row, heir.row);
    const copied = isKnown
      ? diffFields(settingsOf(heir.row), settingsOf({ ...heir.row, ...fields }))
      : diffFields(settingsOf({}), settingsOf(old.row));
    if (copied.length > 0) {
      const copy = (row: JsonObject) => carryOver(old.row, row).fields;
      add(`Copy the ports and radios of ${name}`, (live) => update(live, mac, copy), copied);
    }
    const groups = old.role === 'ap' ? await groupsToJoin(context, pair) : [];
    if (groups.length > 0) {
      const names = groups.map((group) => objectName(group));
      add(`Add ${mac} to the AP groups ${listed(names, 64)}`, (live) => joinGroups(live, pair));
    }
    const renamings = [
      [old, name + REPLACED],
      [heir, name],
    ] as const;
    for (const [{ macAddress, name: from }, to] of old.name === null ? [] : renamings) {
      if (from === to) continue;
      const diff = [{ field: 'name', from, to }];
      add(`Rename ${macAddress}`, (live) => update(live, macAddress, () => ({ name: to })), diff);
    }
    const warnings = compact(
      isKnown && leftOut.length > 0 && `The new device has no ${listed(leftOut)}.`,
      object(old.row.config_network).type === 'static' && 'The static address is not copied.',
      Boolean(old.row.mgmt_network_id) && 'The management network is not copied.',
    );
    return { steps, warnings, unchanged: pair };
  },
  async apply({ steps }, context) {
    let pair: Replacement = { name: '', mac: '', old_mac: '' };
    for (const { run, ...data } of steps.map((step) => step.data)) {
      await run(context);
      pair = data;
    }
    const { leftOut } = carryOver(
      await rowOf(context, pair.old_mac),
      await rowOf(context, pair.mac),
    );
    return { ...pair, not_copied: leftOut };
  },
  async verify(_, context, pair) {
    const [old, heir] = [await rowOf(context, pair.old_mac), await rowOf(context, pair.mac)];
    const missed = classicDevice(old).role === 'ap' ? await groupsToJoin(context, pair) : [];
    if (missed.length > 0) {
      const names = listed(missed.map(objectName));
      return { status: 'mismatch', detail: `${pair.mac} is not in the AP groups ${names}.` };
    }
    const wanted = settingsOf({ ...heir, ...carryOver(old, heir).fields });
    const name = old.name ? { name: pair.name } : {};
    return compare({ ...settingsOf(heir), name: heir.name }, { ...wanted, ...name });
  },
  undo: 'The old device keeps its settings. To go back, use `unifi device remove` on the new one, and rename the old.',
});
