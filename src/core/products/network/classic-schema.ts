// The classic and v2 APIs' schemas, which scripts/derive-classic-schemas.js writes.
import type { Schema } from '../../resources/schema.ts';

type ClassicSchemaName =
  | 'account'
  | 'apgroups'
  | 'device'
  | 'dhcpoption'
  | 'dynamicdns'
  | 'firewall_policy'
  | 'firewall_zone'
  | 'firewallgroup'
  | 'firewallrule'
  | 'nat'
  | 'networkconf'
  | 'portconf'
  | 'portforward'
  | 'radiusprofile'
  | 'routing'
  | 'setting'
  | 'static_dns'
  | 'trafficroutes'
  | 'trafficrules'
  | 'user'
  | 'usergroup'
  | 'wlanconf';

/** Loads that resource's file alone. The fields of `setting` are the settings, by key. */
export async function classicSchema(name: ClassicSchemaName): Promise<Schema> {
  const file = (await import(`./classic-schemas/${name}.json`)) as { default: Schema };
  return file.default;
}
