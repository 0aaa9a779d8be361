// `rest/user`: every client that a site has seen, with its reservation and local DNS name.
import { dnsPoliciesOf } from '../../../state/configuration.ts';
import { legacyId } from '../../../state/facts.ts';
import { knownClients } from '../stations.ts';
import { type Collection, refusal, requireRows } from './collection.ts';
import { userGroups } from './groups.ts';
import { isInSubnet, lanIdOnVlan, networkConfs } from './networks.ts';
import { overlaidRows } from './rows.ts';

const records = overlaidRows('users', (site) =>
  knownClients(site).map((row) => ({
    ...row,
    ...(row.hostname === 'printer' && {
      use_fixedip: true,
      fixed_ip: row.last_ip,
      network_id: lanIdOnVlan(site, 20),
    }),
  })),
);

export const users: Collection = {
  name: 'user',
  store: {
    ...records,
    put(row, site, old) {
      const client = site.clients.find(({ id }) => legacyId(id) === old?._id);
      if (client && typeof row.name === 'string') client.name = row.name;
      if (client) client.blocked = row.blocked === true;
      return records.put(row, site, old);
    },
  },
  undeletable: true,
  required: ['mac'],
  admit(row, site, old) {
    const others = records.list(site).filter(({ _id }) => _id !== old?._id);
    if (others.some(({ mac }) => mac === row.mac)) throw refusal('MacUsed');
    requireRows([row.usergroup_id], userGroups.store.list(site));
    if (row.use_fixedip) {
      const networks = networkConfs.store.list(site);
      requireRows([row.network_id], networks);
      if (!networks.some(({ ip_subnet }) => isInSubnet(row.fixed_ip, ip_subnet))) {
        throw refusal('InvalidFixedIP');
      }
      if (others.some((other) => other.use_fixedip && other.fixed_ip === row.fixed_ip)) {
        throw refusal('DuplicateFixedIP');
      }
    }
    if (!row.local_dns_record_enabled) return;
    if (!row.use_fixedip) throw refusal('LocalDnsRecordRequiresFixedIp');
    if (dnsPoliciesOf(site).some(({ domain }) => domain === row.local_dns_record)) {
      throw refusal('LocalDnsRecordOverlapsStaticDns');
    }
  },
};
