import { toolCommand } from '../../cli/command.ts';
import { object, objects, text } from '../../core/unifi/decode/fields.ts';
import type { JsonObject } from '../../core/util/values.ts';
import { column, optional, state } from './columns.ts';

export const topics = { 'site-manager sdwan': 'SD-WAN configurations and their tunnels' };

function sdwanSites(status: JsonObject): JsonObject[] {
  return ['hub', 'spoke'].flatMap((role) =>
    objects(status[`${role}s`]).map((member) => {
      const tunnels = objects(member.connections).flatMap((link) => objects(link.tunnels));
      const up = tunnels.filter((tunnel) => tunnel.status === 'connected').length;
      return {
        ...member,
        role,
        tunnels: tunnels.length > 0 ? `${up}/${tunnels.length} up` : null,
        tunnels_down: up < tunnels.length,
        problems: problemsOf(member),
      };
    }),
  );
}

const problemsOf = ({ errors, warnings }: JsonObject) =>
  [errors, warnings].flat().flatMap((one) => (one ? [object(one).message ?? one] : []));

export default {
  'site-manager sdwan list': toolCommand({
    tool: 'list_sdwan_configs',
    examples: [['List the configurations', 'site-manager sdwan list']],
    view: { empty: 'No SD-WAN configurations.', columns: ['name', 'type', optional('ID', 'id')] },
  }),
  'site-manager sdwan get': toolCommand({
    tool: 'get_sdwan_config',
    args: ['config_id'],
    examples: [['Show hubs, spokes and settings', 'site-manager sdwan get "Branch network"']],
  }),
  'site-manager sdwan status': toolCommand({
    tool: 'get_sdwan_config_status',
    args: ['config_id'],
    examples: [['See which tunnels are up', 'site-manager sdwan status "Branch network"']],
    view: {
      rows: sdwanSites,
      empty: 'It has no hubs or spokes.',
      columns: [
        'name',
        'role',
        state('APPLIED', 'applyStatus'),
        column('TUNNELS', 'tunnels', {
          tone: (row) => (object(row).tunnels_down ? 'bad' : 'good'),
        }),
        optional('WAN IP', 'primaryWanStatus.ip'),
        column('PROBLEMS', 'problems', { optional: true, wrap: true }),
      ],
      summary: (status) => {
        const problems = problemsOf(status).map((one) => text(one) ?? JSON.stringify(one));
        return [`Configuration: ${text(status.generateStatus) ?? 'unknown'}.`, ...problems].join(
          ' ',
        );
      },
    },
  }),
};
