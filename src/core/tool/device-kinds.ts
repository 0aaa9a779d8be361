// `--kind`, for every tool that lists or selects Network devices.
import * as z from 'zod';
import { DEVICE_ROLES, type DeviceRole, roleOf, type RoleEvidence } from '../unifi/role.ts';

export const kindInput = z
  .array(z.enum(DEVICE_ROLES))
  .min(1)
  .optional()
  .describe('Only these kinds of device: ap, switch, gateway or other');

export const isOfKind = (device: RoleEvidence, kinds: DeviceRole[] | undefined) =>
  kinds?.includes(roleOf(device)) ?? true;
