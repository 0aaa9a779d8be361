// One site: its health, uplinks, topology, findings and clients; and one of its devices.
import { formatValue } from '../../../cli/render/format.ts';
import { seriesSparkline } from '../../../cli/render/sparkline.ts';
import type { Column } from '../../../cli/render/view.ts';
import type { diagnoseSite } from '../../../core/features/diagnostics/diagnose.tools.ts';
import {
  linkLabel,
  marksOf,
  type TopologyRow,
} from '../../../core/features/diagnostics/topology/rows.ts';
import type { getSiteTopology } from '../../../core/features/diagnostics/topology/topology.tools.ts';
import { placeTitle } from '../../../core/fleet/place-title.ts';
import type { listWanStatus } from '../../../core/products/network/networks/wan-status.tools.ts';
import type { listTrends } from '../../../core/products/network/trends/trends.tools.ts';
import { messageOf } from '../../../core/util/errors.ts';
import type { JsonObject } from '../../../core/util/values.ts';
import { branchesOf, faultTone } from '../../diagnostics/topology-view.ts';
import portCommands from '../../network/port.commands.ts';
import { definePanel, type Page, type Panel, type ReadTool } from '../page.ts';
import { mute, restart } from './actions.ts';
import { clientsPanel } from './clients-panel.ts';
import { findingsPanel } from './findings-panel.ts';
import { healthPanel } from './health-panel.ts';
import { type ListedPlace, placeInput } from './place.ts';

/** The checks take some twenty requests, and their findings change slowly. */
const FINDINGS_INTERVAL_SECONDS = 300;
const TRAFFIC_METRICS = ['download', 'upload'];
const SPARKLINE_CELLS = 24;

export function sitePage(place: ListedPlace): Page {
  const input = placeInput(place);
  const health = healthPanel(input);
  const status = definePanel({
    ...health,
    title: 'Health',
    hasHeader: false,
    read: async (call: ReadTool) => ({ ...(await health.read(call)), badges: [] }),
    columns: withHeaders(health.columns, (header) => ['HEALTH', 'FOR', 'DETAIL'].includes(header)),
  });
  const findings = {
    ...findingsPanel((call) =>
      Promise.all(
        ['diagnose_site', 'security_review'].map((tool) => call<typeof diagnoseSite>(tool, input)),
      ),
    ),
    minIntervalSeconds: FINDINGS_INTERVAL_SECONDS,
  };
  const topology = topologyPanel(place);
  return {
    title: placeTitle(place),
    panels: [
      status,
      uplinksPanel(input),
      topology,
      findings,
      { ...clientsPanel(place), aside: true },
    ],
    focus: topology,
  };
}

function withHeaders<Row>(columns: (string | Column<Row>)[], keep: (header: string) => boolean) {
  return columns.filter((column) => typeof column === 'string' || keep(column.header));
}

function uplinksPanel(input: JsonObject): Panel {
  return definePanel({
    title: 'Uplinks',
    async read(call: ReadTool) {
      const [wans, trends] = await Promise.all([
        call<typeof listWanStatus>('list_wan_status', input),
        // Only the classic API has trends, and the uplinks' state is worth showing without them.
        call<typeof listTrends>('list_trends', input).then(
          ({ data }) => ({ data, warning: undefined }),
          (error: unknown) => ({ data: [], warning: `No traffic history: ${messageOf(error)}` }),
        ),
      ]);
      const lines = wans.data.map(
        ({ name, up, active, isp, latency_ms, availability_percent, ip }) => ({
          name,
          isDown: up === false,
          state: up === null ? 'unknown' : up ? (active ? 'in use' : 'standby') : 'DOWN',
          facts: [
            isp,
            latency_ms !== null && `${latency_ms} ms`,
            availability_percent !== null && `${availability_percent}% up`,
            ip,
          ]
            .filter(Boolean)
            .join(' · '),
        }),
      );
      const traffic = trends.data
        .filter(({ metric }) => TRAFFIC_METRICS.includes(metric))
        .map(({ metric, values, max, unit }) => ({
          name: metric,
          isDown: false,
          state: seriesSparkline(values, SPARKLINE_CELLS),
          facts: `24 h, peak ${Number(max.toPrecision(3))} ${unit}`,
        }));
      return { rows: [...lines, ...traffic], warning: trends.warning };
    },
    columns: [
      { header: 'NAME', value: ({ name }) => name },
      {
        header: 'STATE',
        value: ({ state }) => state,
        tone: (row) => (row.isDown ? 'bad' : 'good'),
      },
      { header: 'FACTS', value: ({ facts }) => facts, wrap: true },
    ],
    empty: 'None reported',
    id: ({ name }) => name,
    describe: ({ name, facts }) => [[name, facts].filter(Boolean).join(': ')],
  });
}

function topologyPanel(place: ListedPlace): Panel {
  return definePanel({
    title: 'Topology',
    async read(call: ReadTool) {
      const { data } = await call<typeof getSiteTopology>('get_site_topology', placeInput(place));
      const branches = branchesOf(data);
      return { rows: data.map((row, index) => ({ ...row, branch: branches[index] ?? '' })) };
    },
    columns: [
      { header: 'DEVICE', value: ({ branch, name }) => branch + name },
      {
        header: 'FAULTS',
        value: (row) => marksOf(row).join(', '),
        tone: faultTone,
        optional: true,
      },
      { header: 'MODEL', value: ({ model }) => model, tone: () => 'dim', optional: true },
      { header: 'UPLINK', value: linkLabel, tone: () => 'dim', optional: true },
    ],
    empty: 'No devices',
    id: deviceIdOf,
    keywords: ({ mac }) => mac ?? '',
    describe: (row) => [
      [row.name, row.model, row.mac, linkLabel(row)].filter(Boolean).join(' · '),
      ...row.faults.map(({ detail }) => detail),
    ],
    open: (row) => devicePage(place, row),
    actions: (row) => [restart(place, deviceIdOf(row)), mute(place, deviceIdOf(row))],
  });
}

const deviceIdOf = ({ mac, name }: TopologyRow) => mac ?? name;

function devicePage(place: ListedPlace, device: TopologyRow): Page {
  const device_id = deviceIdOf(device);
  const listColumns = portCommands['port list']?.spec?.view?.columns ?? [];
  const ports = definePanel({
    title: 'Ports',
    async read(call: ReadTool) {
      const input = { ...placeInput(place), device_id };
      return { rows: (await call<{ run(): { data: JsonObject[] } }>('list_ports', input)).data };
    },
    hasHeader: true,
    columns: withHeaders(listColumns, (header) => header !== 'DEVICE'),
    empty: 'None',
    id: ({ id }) => String(id),
    describe: ({ port_idx, connected }) => [`Port ${String(port_idx)}: ${formatValue(connected)}`],
    actions: () => [restart(place, device_id)],
  });
  const clients = clientsPanel(place, device_id);
  return { title: device.name, panels: [ports, clients] };
}
