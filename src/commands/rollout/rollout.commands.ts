import { toolCommand } from '../../cli/command.ts';
import { safeLines } from '../../cli/render/safe.ts';
import { formatTime } from '../../cli/render/time.ts';
import type {
  abortRollout,
  listRollouts,
  rolloutStatus,
} from '../../core/features/rollout/manage.tools.ts';
import { shortId } from '../../core/features/rollout/model.ts';
import { asksForPassphrase } from '../network/ask-passphrase.ts';
import {
  briefCounts,
  describeRollout,
  endingView,
  ROLLOUT_TONES,
  statusView,
} from '../../cli/render/rollout-status.ts';

export const topics = { rollout: 'Follow, resume, abort or undo a fleet-wide change' };

/** On the command line, whatever runs a rollout ends with its status. */
const running = toolCommand<typeof rolloutStatus>;

export default {
  'fleet upgrade': running({
    tool: 'fleet_upgrade',
    examples: [
      [
        'See what would be upgraded, and in which order',
        'fleet upgrade --all-controllers --dry-run',
      ],
      [
        'Upgrade access points and switches',
        'fleet upgrade -c alder-law -c hosted --all-sites --soak 1s',
      ],
      [
        'One region at night, gateways too, after a backup',
        'fleet upgrade --label region=south --include-gateways --backup backups --window 02:00-04:00 --timezone Europe/London --dry-run',
      ],
    ],
    view: endingView,
  }),

  'fleet rotate-wifi': running({
    ...asksForPassphrase,
    tool: 'fleet_rotate_wifi',
    args: ['ssid'],
    examples: [
      [
        'A different new passphrase for each site',
        'fleet rotate-wifi Staff -c hosted --all-sites --generate --out staff.csv --soak 2s',
      ],
      [
        'One passphrase for all of a customer',
        'fleet rotate-wifi Guest --label customer=alder-law --ask-passphrase',
      ],
    ],
    view: endingView,
  }),

  'rollout list': toolCommand<typeof listRollouts>({
    tool: 'list_rollouts',
    examples: [['See the latest rollouts', 'rollout list']],
    view: {
      empty: 'There are no rollouts.',
      columns: [
        { header: 'ID', value: (row) => shortId(row.id) },
        { header: 'STARTED', value: (row) => formatTime(row.created_at) },
        { header: 'CHANGE', value: (row) => row.title, wrap: true },
        { header: 'STATE', value: (row) => row.state, tone: (row) => ROLLOUT_TONES[row.state] },
        { header: 'WAVES', value: (row) => `${row.waves_passed}/${row.waves}`, align: 'right' },
        { header: 'STEPS', value: briefCounts, wrap: true },
      ],
    },
  }),

  'rollout status': toolCommand<typeof rolloutStatus>({
    tool: 'rollout_status',
    args: ['rollout_id'],
    watch: true,
    examples: [
      ['See the latest rollout', 'rollout status'],
      ['See what went wrong in another', 'rollout status 3f9c2b7e --state failed,skipped'],
    ],
    view: statusView,
  }),

  'rollout resume': running({
    tool: 'resume_rollout',
    args: ['rollout_id'],
    examples: [
      ['Carry on after Ctrl-C', 'rollout resume 3f9c2b7e'],
      ['Carry on past one failure', 'rollout resume 3f9c2b7e --max-failures 1'],
    ],
    view: endingView,
  }),

  'rollout abort': toolCommand<typeof abortRollout>({
    tool: 'abort_rollout',
    args: ['rollout_id'],
    examples: [['Stop a rollout, and free its sites', 'rollout abort 3f9c2b7e']],
    view: { text: (rollout) => safeLines(describeRollout(rollout)) },
  }),

  'rollout undo': running({
    tool: 'undo_rollout',
    args: ['rollout_id'],
    examples: [['Put back what a rollout changed', 'rollout undo 3f9c2b7e']],
    view: endingView,
  }),
};
