// The first page: sites, alerts, rollouts and approvals.
import { describePlan } from '../../../cli/plan.ts';
import {
  briefCounts,
  describeRollout,
  ROLLOUT_TONES,
  statusView,
} from '../../../cli/render/rollout-status.ts';
import type {
  getApproval,
  listApprovals,
} from '../../../core/features/approvals/approvals.tools.ts';
import type { listRollouts, rolloutStatus } from '../../../core/features/rollout/manage.tools.ts';
import type { Summary } from '../../../core/features/rollout/status.ts';
import { placeTitle } from '../../../core/fleet/place-title.ts';
import type { JsonObject } from '../../../core/util/values.ts';
import { definePanel, type Page, type ReadTool } from '../page.ts';
import { decide } from './actions.ts';
import { alertsPanel } from './alerts-panel.ts';
import { ageSince, healthPanel } from './health-panel.ts';
import { sitePage } from './site-page.ts';

const MOST_ROLLOUTS = 100;
const MOST_APPROVALS = 1000;
const PROGRESS_CELLS = 10;

/** `selection` has the arguments of `fleet_health`, and narrows the sites and their alerts. */
export function fleetPage(selection: JsonObject): Page {
  const sites = definePanel({ ...healthPanel(selection), open: sitePage });
  return { title: 'Fleet', panels: [sites, alertsPanel(selection), rollouts, approvals] };
}

function progressBar({ counts: { planned, untouched, underway } }: Summary): string {
  const done = planned > 0 ? Math.max(0, 1 - (untouched + underway) / planned) : 0;
  return '█'.repeat(Math.floor(done * PROGRESS_CELLS)).padEnd(PROGRESS_CELLS, '░');
}

const rollouts = definePanel({
  title: 'Rollouts',
  aside: true,
  async read(call: ReadTool) {
    const input = { unfinished: true, limit: MOST_ROLLOUTS };
    return { rows: (await call<typeof listRollouts>('list_rollouts', input)).data };
  },
  columns: [
    { header: 'STATE', value: ({ state }) => state, tone: ({ state }) => ROLLOUT_TONES[state] },
    { header: 'PROGRESS', value: progressBar },
    { header: 'WAVES', value: (row) => `${row.waves_passed}/${row.waves} waves` },
    { header: 'CHANGE', value: ({ title }) => title, wrap: true },
    { header: 'STEPS', value: briefCounts, optional: true },
  ],
  empty: 'None running',
  id: ({ id }) => id,
  describe: (row) => describeRollout(row).split('\n'),
  open: rolloutPage,
});

function rolloutPage({ id, title }: Summary): Page {
  const steps = definePanel({
    title: 'Steps',
    async read(call: ReadTool) {
      const status = await call<typeof rolloutStatus>('rollout_status', { rollout_id: id });
      const badge = { text: status.state, tone: ROLLOUT_TONES[status.state] };
      return { rows: status.data, badges: [badge], warning: status.detail ?? undefined };
    },
    hasHeader: true,
    columns: statusView.columns ?? [],
    empty: 'None',
    id: (row) => JSON.stringify([placeTitle(row), row.name, row.change]),
    describe: ({ change, detail }) => [change, detail],
    open: sitePage,
  });
  return { title, panels: [steps] };
}

const approvals = definePanel({
  title: 'Approvals',
  aside: true,
  async read(call: ReadTool) {
    const { data } = await call<typeof listApprovals>('list_approvals', { limit: MOST_APPROVALS });
    return { rows: data, badges: [{ text: `${data.length} waiting`, tone: 'warn' }] };
  },
  columns: [
    { header: 'CHANGE', value: ({ summary }) => summary, wrap: true },
    { header: 'WHERE', value: placeTitle },
    { header: 'AGE', value: ({ requested_at }) => ageSince(requested_at), align: 'right' },
    { header: 'FROM', value: ({ requested_by }) => requested_by, optional: true },
  ],
  empty: 'None waiting',
  id: ({ id }) => id,
  describe: ({ id, summary, requested_by, requested_over }) => [
    summary,
    `Approval ${id}, requested by ${requested_by} over ${requested_over}.`,
  ],
  open: ({ id }) => approvalPage(id),
  actions: ({ id }) => decide(id),
});

function approvalPage(approval_id: string): Page {
  const plan = definePanel({
    title: 'Plan',
    async read(call: ReadTool) {
      const { status, plan } = await call<typeof getApproval>('get_approval', { approval_id });
      const lines = describePlan(plan, { width: null, colour: false }).split('\n');
      const rows = lines.map((text, number) => ({ text, number, status }));
      return { rows, badges: [{ text: status }] };
    },
    columns: [{ header: 'PLAN', value: ({ text }) => text, wrap: true }],
    empty: 'Empty',
    id: ({ number }) => String(number),
    describe: ({ text }) => [text.trim()],
    actions: ({ status }) => (status === 'pending' ? decide(approval_id) : []),
  });
  return { title: `Approval ${approval_id}`, panels: [plan] };
}
