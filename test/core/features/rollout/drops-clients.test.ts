// A rollout's health check excuses lost clients only where the plan says that they will drop.
import { expect, it } from 'vitest';
import { localPrincipal } from '../../../../src/core/auth/identity.ts';
import { planCall } from '../../../../src/core/pipeline/index.ts';
import { openFleet } from './support.ts';

const { runtime } = await openFleet([{ name: 'shop', auth: 'both', clients: 30 }]);
const caller = { channel: 'cli', identify: () => localPrincipal(runtime) };
const origin = { runtime, caller, signal: new AbortController().signal };

it.each([
  ['update_wifi_broadcast', { broadcast_id: 'Staff', enabled: false }, true],
  ['update_wifi_broadcast', { broadcast_id: 'Staff', hidden: true }, false],
  ['update_network', { network_id: 'Office', vlan: 77 }, true],
  ['update_network', { network_id: 'Office', dns: ['9.9.9.9'] }, false],
  ['update_radio', { device_id: 'Lobby AP', band: '5', channel: '149' }, true],
  ['update_port', { device_id: 'Core switch', port: '1', enabled: false }, true],
  ['update_port', { device_id: 'Core switch', port: '1', name: 'Desk' }, false],
  ['restart_device', { device_id: 'Core switch' }, true],
  ['restart_device', { device_id: 'Lobby AP' }, false],
])('%s with %j drops clients: %s', async (tool, input, expected) => {
  const { dropsClients, preview } = await planCall(origin, tool, input);
  expect(preview.changes).not.toEqual([]);
  expect(dropsClients).toBe(expected);
});
