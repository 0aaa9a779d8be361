// What a device does in its network. No one field says, so every command asks here.

/** From the edge inward. `other` is power outlets, bridges, modems and Cloud Keys. */
export const DEVICE_ROLES = ['ap', 'other', 'switch', 'gateway'] as const;
export type DeviceRole = (typeof DEVICE_ROLES)[number];

/** Whatever an API says that bears on a device's role. Each API gives only some of it. */
export interface RoleEvidence {
  /** Already decided, when the device's row was decoded. */
  role?: DeviceRole;
  /** A code such as `UDMPRO`, or a name such as `UDM Pro`. */
  model: string | null;
  /** The classic API's `type`. */
  type?: string | null;
  /** The classic API's `device_mode_override`. */
  mode?: string | null;
  features?: string[];
}

/** Models whose `type`, features or prefix would mislead. */
const EXCEPTIONS: [RegExp, DeviceRole][] = [
  [/^UDMB$|BEACON/, 'ap'],
  [/^(UP[16]$|USP(PLUG|STRIP|PDU|RPS)|UPS|ULTE|U5G)|SMARTPOWER/, 'other'],
];

const TYPES = new Map<string | undefined, DeviceRole>([
  ['uap', 'ap'],
  ['usw', 'switch'],
  ['udm', 'gateway'],
  ['ugw', 'gateway'],
  ['usg', 'gateway'],
  ['uxg', 'gateway'],
  ['ucg', 'gateway'],
]);

/** An Express is set up either as a gateway or as an access point. */
const EXPRESS = /^(UX\d*$|UDMA69B$|(UNIFI)?EXPRESS)/;
const GATEWAY = /^(UDM|UDR|UDW|UCG|UXG|USG|UGW|EFG)|DREAM|GATEWAY/;
const ACCESS_POINT = /^(U[67]|UA[PLEM]|UHD|UFLHD|UK|UWB|UCXG|UXB?SDM|E7|BZ2|AC|(NANO|FLEX|IW)HD)/;
const SWITCH = /^(US|ECS|S2)/;

const modelKey = (model: string | null) => (model ?? '').toUpperCase().replace(/[\s_-]/g, '');

export function roleOf({ role, model, type, mode, features = [] }: RoleEvidence): DeviceRole {
  if (role) return role;
  const key = modelKey(model);
  const known =
    EXCEPTIONS.find(([models]) => models.test(key))?.[1] ?? TYPES.get(type?.toLowerCase());
  const found = known ?? roleByFeatures(key, features) ?? roleByModel(key);
  return found === 'gateway' && mode?.toLowerCase() === 'mesh' ? 'ap' : found;
}

/** Whether only the classic API's `device_mode_override` can settle this model's role. */
export const hasTwoModes = ({ model }: RoleEvidence) => EXPRESS.test(modelKey(model));

/** A gateway may have radios and an in-wall access point has ports, so the order matters. */
function roleByFeatures(key: string, features: string[]): DeviceRole | undefined {
  // The Integration API leaves the `gateway` feature off some consoles.
  if (features.includes('gateway') || (GATEWAY.test(key) && !EXPRESS.test(key))) return 'gateway';
  if (features.includes('accessPoint')) return 'ap';
  return features.includes('switching') ? 'switch' : undefined;
}

function roleByModel(key: string): DeviceRole {
  if (EXPRESS.test(key)) return 'gateway';
  if (ACCESS_POINT.test(key)) return 'ap';
  return SWITCH.test(key) ? 'switch' : 'other';
}
