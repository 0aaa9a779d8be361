import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import { textOrNumber } from '../../../resources/text-or-number.ts';
import { alters, type ObjectChange } from '../../../resources/write-spec.ts';
import { dropsClients, type PlanWarning } from '../../../tool/warnings.ts';
import { number, object, texts } from '../../../unifi/decode/fields.ts';
import { listed } from '../../../util/choose.ts';
import { invalid } from '../../../util/errors.ts';
import { compact } from '../../../util/lists.ts';
import type { JsonObject } from '../../../util/values.ts';
import { classicSchema } from '../classic-schema.ts';
import { whole } from '../flags.ts';
import { onSite } from '../site.ts';
import { devicesWithMeshLinks, radioReadings, radioStatuses } from './radio-status.ts';

const READINGS = Object.keys(radioReadings({}));

/** The controller's validator takes any band's channels and widths for every radio. */
const LIMITS: Record<string, { channels: [number, number]; widest: number } | undefined> = {
  ng: { channels: [1, 14], widest: 40 },
  na: { channels: [32, 196], widest: 240 },
  '6e': { channels: [1, 233], widest: 320 },
};

const numberOr = (words: string[], description: string) =>
  textOrNumber(
    z
      .string()
      .trim()
      .toLowerCase()
      .regex(new RegExp(`^(\\d+|${words.join('|')})$`), `expected a number, or ${words.join(', ')}`)
      .describe(description),
  );

function check(after: JsonObject, before: JsonObject = {}): void {
  const changed = (field: string) => alters({ before, after }, field);
  if (changed('name') || changed('radio')) {
    throw invalid("A radio's name and band cannot be changed.", 'Name the other radio instead.');
  }
  const requireWithin = (field: string, what: string, least: unknown, most: unknown) => {
    const value = number(after[field]);
    if (value === null || !changed(field) || !(value < Number(least) || value > Number(most)))
      return;
    throw invalid(
      `The ${String(radioReadings(after).band)} GHz radio cannot use ${what} ${value}.`,
      `Choose from ${String(least)} to ${String(most)}.`,
    );
  };
  const { channels, widest } = LIMITS[String(after.radio)] ?? {};
  requireWithin('channel', 'channel', channels?.[0], channels?.[1]);
  requireWithin('ht', 'a width of', 20, widest);
  requireWithin('tx_power', 'a power of', after.min_txpower, after.max_txpower);
}

function risks(change: ObjectChange): string[] {
  const meshed = texts(object(change.before?.status).mesh_uplink_of);
  return compact(
    meshed.length > 0 &&
      `This radio carries the mesh uplink of ${listed(meshed)}, which may lose contact with the controller.`,
    alters(change, 'vwire_enabled') && 'This changes whether access points can mesh through it.',
  );
}

function warnings({ before = {}, after = {} }: ObjectChange): PlanWarning[] {
  const clients = number(before.clients) ?? 0;
  const channel = after.channel === before.channel ? null : number(after.channel);
  return compact(
    clients > 0 &&
      dropsClients(`The radio restarts, so its clients (${clients} now) are disconnected briefly.`),
    after.radio === 'ng' &&
      channel !== null &&
      ![1, 6, 11].includes(channel) &&
      `Channel ${channel} overlaps its neighbours. Most sites keep to 1, 6 and 11.`,
  );
}

export const radios = defineResource({
  ...onSite,
  names: ['radio', 'radios'],
  nouns: ['radio', 'radios'],
  tags: ['AP', 'channel', 'width', 'transmit power', 'airtime', 'band', 'RF'],
  classic: { path: '/stat/device', rows: devicesWithMeshLinks, derive: radioReadings },
  embedded: { list: 'radio_table', key: 'name', slots: radioStatuses },
  argument: 'band',
  naming: { names: ['band', 'radio', 'name'] },
  label: ({ band, device_name }) => `${String(band)} GHz of ${String(device_name)}`,
  section: 'radios',
  key: ({ device_name, band }) => [device_name, band],
  fields: ['device_name', 'channel', 'tx_power_mode', ...READINGS],
  list: {
    description:
      "List the radios of a site's access points, or of one: channel, width, power, clients, and the airtime used by this radio and by others.",
  },
  get: { description: "Show one radio's settings and status. Its band is 2.4, 5 or 6." },
  write: {
    classicSchema: async () => (await classicSchema('device')).fields?.radio_table?.items ?? {},
    flags: {
      // Controllers store a channel as a number or as text, and an equal one is no change.
      channel: flag(numberOr(['auto'], 'A channel, or auto'), (channel, radio) =>
        String(radio.channel) === channel ? {} : { channel: number(channel) ?? channel },
      ),
      width: flag(whole('The channel width in MHz'), (ht, radio) =>
        number(radio.ht) === ht ? {} : { ht },
      ),
      power: flag(
        numberOr(
          ['auto', 'low', 'medium', 'high'],
          'Transmit power: auto, low, medium, high or dBm',
        ),
        (power) =>
          number(power) === null
            ? { tx_power_mode: power }
            : { tx_power_mode: 'custom', tx_power: Number(power) },
      ),
    },
    readOnly: READINGS,
    check,
    risks,
    warnings,
    update: {
      description:
        "Change one radio's channel, width or transmit power. Its band is 2.4, 5 or 6, and every other radio stays as it is.",
    },
  },
});
