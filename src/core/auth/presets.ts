// Ready-made limits for a token. A token stores its preset's name, so it follows this table.
import type { Role } from '../platform/roles.ts';

export const PRESET_NAMES = ['helpdesk'] as const;

export type PresetName = (typeof PRESET_NAMES)[number];

interface Preset {
  role: Role;
  /**
   * What it may use besides a viewer's reads. The operator role is enough even for the destructive
   * ones, so that the token need not be an admin, who could read secrets and take risks.
   */
  changes: string[];
}

export const PRESETS: Record<PresetName, Preset> = {
  helpdesk: {
    role: 'operator',
    changes: [
      'restart_device',
      'locate_device',
      'power_cycle_port',
      'power_cycle_client',
      'block_client',
      'unblock_client',
      'reconnect_client',
      'authorize_guest',
      'unauthorize_guest',
      'create_vouchers',
      'run_speed_test',
      'undo',
    ],
  },
};

export function presetGrants(
  { preset }: { preset?: PresetName | undefined },
  tool: string,
): boolean {
  return preset !== undefined && PRESETS[preset].changes.includes(tool);
}
