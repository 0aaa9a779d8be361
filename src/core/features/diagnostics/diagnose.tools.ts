import { targetOfSite } from '../../fleet/model.ts';
import { clientInput, siteClients } from '../../products/network/clients/clients.ts';
import { chooseAddressed, classicOnly, onSite } from '../../products/network/site.ts';
import { defineTool } from '../../tool/tool.ts';
import {
  defineFindingsTool,
  failOnInput,
  findingsExitCode,
  gated,
} from '../findings/findings-tool.ts';
import { judgeSite } from '../findings/judge-site.ts';
import { findingsOf } from '../findings/result.ts';
import { SiteReader } from '../findings/source.ts';
import { client as clientSource } from './checks/client.ts';
import { alongPath, hopsOf, sharingAccessPoint } from './client-path.ts';
import { signalOf } from './device-readings.ts';
import { internet, network, wirelessClients } from './sources.ts';
import { CLIENT_CHECKS, SITE_CHECKS } from './suites.ts';

export const diagnoseSite = defineFindingsTool({
  name: 'diagnose_site',
  description:
    "Find why a site's network is slow or unreliable, at one site or many. Checks coverage, channels, cables, uplinks, ports, PoE, mesh links and the internet line, and gives each cause once, with its evidence and fix.",
  tags: ['troubleshoot', 'bad cable', 'flapping', 'interference', 'root cause', 'slow Wi-Fi'],
  checks: SITE_CHECKS,
});

export const diagnoseClient = defineTool({
  ...onSite,
  ...classicOnly,
  name: 'diagnose_client',
  tier: 'read',
  oneTarget: true,
  description:
    'Find why one client is slow or offline. Follows its path through its radio or port and each uplink to the internet, and gives the figures for each hop, the faults and their fixes.',
  tags: ['troubleshoot', 'laptop', 'phone', 'printer', 'weak signal', 'cannot connect'],
  input: { client_id: clientInput, fail_on: failOnInput },
  async run({ client_id, fail_on }, context) {
    const reader = new SiteReader(context.api, context.site);
    const [clients, wholeSite] = await Promise.all([siteClients(context), reader.get(network)]);
    const found = await chooseAddressed(context, 'client', clients, client_id);
    const client = {
      ...found,
      // A remembered address does not show that DHCP answers now.
      ipAddress: found.lastIpAddress ? null : found.ipAddress,
      signalDbm: signalOf(found.signalDbm),
    };
    const path = alongPath(wholeSite, client);
    reader.provide(clientSource, client);
    reader.provide(network, path);
    reader.provide(wirelessClients, sharingAccessPoint(client, clients));

    const checks = [...CLIENT_CHECKS, ...SITE_CHECKS];
    const outcomes = await judgeSite(reader, checks);
    const findings = await findingsOf(context, checks, [
      { target: targetOfSite(context.site), outcomes },
    ]);
    // The checks have reported a failure of this read as unchecked.
    const line = await reader.get(internet).catch(() => undefined);
    return { path: hopsOf(client, path, line), ...gated(findings, fail_on) };
  },
  exitCode: (result) => findingsExitCode(result),
});
