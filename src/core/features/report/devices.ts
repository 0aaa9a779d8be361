// The sections that come from the inventory: offline devices, and firmware.
import { isEndOfLife, modelName } from '../../unifi/model-names.ts';
import { groupBy } from '../../util/lists.ts';
import type { DeviceRecord } from '../inventory/parts.ts';
import type { Report } from './gather.ts';
import { html, table } from './html.ts';
import { siteNote } from './wording.ts';

const inNumericOrder = new Intl.Collator('en', { numeric: true }).compare;

export const allDevices = ({ devices }: Report) => devices.flatMap(({ content }) => content);

/**
 * Health is fresher than the inventory, so it decides which devices are offline. The inventory adds
 * the model.
 */
export function offlineSection(report: Report) {
  const models = new Map(
    allDevices(report).map(({ mac, model }) => [mac, model && modelName(model)]),
  );
  const rows = report.sites.flatMap(({ target, finding }) => {
    const { offline, devices_total, devices_online, devices_unknown = 0 } = finding;
    const notOnline = (devices_total ?? 0) - (devices_online ?? devices_total ?? 0);
    const unnamed = notOnline - devices_unknown - offline.length;
    const rest = unnamed > 0 ? [{ name: `${unnamed} not known by name`, mac: null }] : [];
    return [...offline, ...rest].map((device) => ({ site: report.nameOf(target), ...device }));
  });
  return html`<section id="offline">
    <h2>Offline devices</h2>
    ${table(rows, 'No device is known to be offline.', [
      { title: 'Device', cell: (row) => row.name, class: 'name' },
      { title: 'Site', cell: (row) => row.site },
      { title: 'Model', cell: (row) => row.mac && models.get(row.mac) },
      { title: 'MAC address', cell: (row) => row.mac, class: 'brief' },
    ])}
  </section>`;
}

export function firmwareSection(report: Report) {
  const models = [
    ...groupBy(allDevices(report), (device) => modelName(device.model ?? 'Unknown model')),
  ]
    .map(([model, devices]) => ({ model, devices }))
    .sort((one, other) => inNumericOrder(one.model, other.model));
  const updatable = (devices: DeviceRecord[]) => devices.filter((one) => one.upgradable).length;
  return html`<section id="firmware">
    <h2>Firmware</h2>
    ${table(models, 'No device could be listed.', [
      {
        title: 'Model',
        cell: (row) => [
          row.model,
          row.devices.some(isEndOfLife) && html`<small>End of life</small>`,
        ],
        class: 'name',
      },
      { title: 'Devices', cell: (row) => row.devices.length, class: 'number' },
      { title: 'Versions in use', cell: (row) => versionSpread(row.devices), class: 'wide' },
      { title: 'Can be updated', cell: (row) => updatable(row.devices) || null, class: 'number' },
    ])}${gaps(report)}
  </section>`;
}

/** Only some of a console's APIs add the build number, which would make one release look like two. */
const releaseOf = (version: string | null) =>
  (version ?? '').replace(/^(\d+\.\d+\.\d+)\.\d+$/, '$1');

function versionSpread(devices: DeviceRecord[]) {
  const versions = [...groupBy(devices, (device) => releaseOf(device.firmware_version))].sort(
    ([one], [other]) => inNumericOrder(other, one),
  );
  return html`<div class="spread">
    ${versions.map(([version, having], index) => {
      const behind = index > 0 || having.some((device) => device.upgradable);
      const kind = version === '' ? '' : behind ? 'behind' : 'current';
      return html`<span class="${kind}" style="flex-grow:${having.length}"
        >${version || 'unknown'} × ${having.length}</span
      >`;
    })}
  </div>`;
}

function gaps({ sites, devices, nameOf }: Report) {
  const readings = new Map(devices.map((one) => [one.target, one]));
  const note = (words: string, applies: (stale: boolean | undefined) => boolean) => {
    const names = sites
      .filter(({ target }) => applies(readings.get(target)?.stale))
      .map(({ target }) => nameOf(target));
    return siteNote(words, names);
  };
  return [
    note('Not included, because their devices could not be listed', (stale) => stale === undefined),
    note('As last seen, which may be out of date', (stale) => stale === true),
  ];
}
