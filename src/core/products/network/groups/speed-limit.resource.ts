// Speed limits, which the classic API calls user groups.
import * as z from 'zod';
import { flag } from '../../../resources/edits.ts';
import { defineResource } from '../../../resources/resource.ts';
import { classicSchema } from '../classic-schema.ts';
import { name } from '../flags.ts';
import { onSite } from '../site.ts';
import { refuseIfWifiUses } from './wifi-use.ts';

const UNLIMITED = -1;

const rate = (direction: string, field: string) =>
  flag(
    z
      .int()
      .min(0)
      .describe(`Each client's fastest ${direction}, in kilobits a second. 0 is no limit`),
    (kbps) => ({ [field]: kbps || UNLIMITED }),
  );

export const speedLimits = defineResource({
  ...onSite,
  names: ['speed_limit', 'speed_limits'],
  nouns: ['speed limit', 'speed limits'],
  tags: ['bandwidth profile', 'user group', 'throttle', 'rate limit', 'wifi'],
  classic: { path: '/rest/usergroup' },
  section: 'speed_limits',
  list: { description: "List a site's speed limits (bandwidth profiles, or user groups)." },
  get: { description: 'Show one speed limit.' },
  write: {
    classicSchema: () => classicSchema('usergroup'),
    flags: {
      name,
      download_kbps: rate('download', 'qos_rate_max_down'),
      upload_kbps: rate('upload', 'qos_rate_max_up'),
    },
    defaults: { qos_rate_max_down: UNLIMITED, qos_rate_max_up: UNLIMITED },
    required: ['name'],
    veto: refuseIfWifiUses('usergroup_id'),
    create: { description: 'Create a speed limit, for Wi-Fi networks to apply to each client.' },
    update: { description: "Change a speed limit's rates or name." },
    remove: { description: 'Delete a speed limit.' },
  },
});
