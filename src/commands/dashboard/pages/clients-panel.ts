// Connected clients, and the diagnosis that each leads to.
import type { diagnoseClient } from '../../../core/features/diagnostics/diagnose.tools.ts';
import type { ResultOf } from '../../../core/tool/tool.ts';
import type { DetailedClient } from '../../../core/unifi/model.ts';
import { definePanel, type Page, type Panel, type ReadTool } from '../page.ts';
import { findingsPanel } from './findings-panel.ts';
import { type ListedPlace, placeInput } from './place.ts';

const nameOf = ({ name, macAddress, id }: DetailedClient) => name ?? macAddress ?? id ?? 'unnamed';

function link({ band, signalDbm, uplinkPortIdx }: DetailedClient): string {
  const radio = [band && `${band} GHz`, signalDbm && `${signalDbm} dBm`].filter(Boolean);
  return radio.join(' ') || (uplinkPortIdx ? `port ${uplinkPortIdx}` : '');
}

/** A site's clients, or with `device_id` those of one device. */
export function clientsPanel(place: ListedPlace, device_id?: string): Panel {
  return definePanel({
    title: 'Clients',
    async read(call: ReadTool) {
      const input = { ...placeInput(place), ...(device_id && { device_id }) };
      const { data } = await call<{ run(): { data: DetailedClient[] } }>('list_clients', input);
      return { rows: data, badges: [{ text: `${data.length}` }] };
    },
    columns: [
      { header: 'NAME', value: nameOf },
      { header: 'IP', value: ({ ipAddress }) => ipAddress },
      { header: 'UPLINK', value: ({ uplinkName }) => uplinkName, optional: true },
      { header: 'LINK', value: link, optional: true },
      { header: 'NETWORK', value: (row) => row.ssid ?? row.networkName, optional: true },
    ],
    empty: 'None connected',
    id: (row) => row.macAddress ?? nameOf(row),
    keywords: ({ macAddress }) => macAddress ?? '',
    describe: (row) => [
      [nameOf(row), row.macAddress, row.ipAddress, row.networkName].filter(Boolean).join(' · '),
    ],
    open: (row) => clientPage(place, row),
  });
}

function clientPage(place: ListedPlace, client: DetailedClient): Page {
  const input = { ...placeInput(place), client_id: client.macAddress ?? client.id };
  // The two panels refresh together, and share one call.
  let pending: Promise<ResultOf<typeof diagnoseClient>> | undefined;
  const diagnose = (call: ReadTool) =>
    (pending ??= call<typeof diagnoseClient>('diagnose_client', input).finally(() => {
      pending = undefined;
    }));
  const path = definePanel({
    title: 'Path to the internet',
    read: async (call: ReadTool) => ({
      rows: (await diagnose(call)).path,
    }),
    columns: [
      { header: 'PATH', value: ({ name }) => name },
      { header: 'STATE', value: ({ detail }) => detail, wrap: true },
    ],
    empty: 'Unknown',
    id: ({ kind, name }) => `${kind} ${name}`,
    describe: ({ name, detail }) => [`${name}: ${detail}`],
  });
  const findings = findingsPanel(async (call) => [await diagnose(call)]);
  return { title: nameOf(client), panels: [path, findings] };
}
