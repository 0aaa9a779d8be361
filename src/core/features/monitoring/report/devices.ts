// The sections that come from the inventory: offline devices, and firmware.
import { targetOfSite } from '../../../fleet/model.ts';
import { idOf } from '../../../fleet/place-key.ts';
import { listed } from '../../../util/choose.ts';
import { groupBy } from '../../../util/lists.ts';
import type { DeviceRecord } from '../../inventory/parts.ts';
import type { Report } from './gather.ts';
import { html, table } from './html.ts';

const inNumericOrder = new Intl.Collator('en', { numeric: true }).compare;

export const allDevices = ({ devices }: Report) => devices.flatMap(({ content }) => content);

/**
 * Health is fresher than the inventory, so it decides which devices are offline. The inventory adds
 * the model.
 */
export function offlineSection(report: Report) {
  const models = new Map(allDevices(report).map(({ mac, model }) => [mac, model]));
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
  const models = [...groupBy(allDevices(report), (device) => device.model ?? 'Unknown model')]
    .map(([model, devices]) => ({ model, devices }))
    .sort((one, other) => inNumericOrder(one.model, other.model));
  const updatable = (devices: DeviceRecord[]) => devices.filter((one) => one.upgradable).length;
  return html`<section id="firmware">
    <h2>Firmware</h2>
    ${table(models, 'No device could be listed.', [
      { title: 'Model', cell: (row) => row.model, class: 'name' },
      { title: 'Devices', cell: (row) => row.devices.length, class: 'number' },
      { title: 'Versions in use', cell: (row) => versionSpread(row.devices), class: 'wide' },
      { title: 'Can be updated', cell: (row) => updatable(row.devices) || null, class: 'number' },
    ])}${gaps(report)}
  </section>`;
}

function versionSpread(devices: DeviceRecord[]) {
  const versions = [...groupBy(devices, (device) => device.firmware_version ?? '')].sort(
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
  const readings = new Map(devices.map((one) => [idOf(targetOfSite(one.site)), one]));
  const note = (words: string, applies: (stale: boolean | undefined) => boolean) => {
    const names = sites
      .filter(({ target }) => applies(readings.get(idOf(target))?.stale))
      .map(({ target }) => nameOf(target));
    return names.length > 0 && html`<p class="note">${words}: ${listed(names, 20)}.</p>`;
  };
  return [
    note('Not included, because their devices could not be listed', (stale) => stale === undefined),
    note('As last seen, which may be out of date', (stale) => stale === true),
  ];
}
