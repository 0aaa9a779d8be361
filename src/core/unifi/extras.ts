// What only the classic API knows, where it is open.
import { hasCode } from '../errors.ts';
import type { JsonObject } from '../values.ts';
import type { ConsoleApi } from './api.ts';
import { classicClient } from './decode/classic.ts';
import { boolean, objects, text } from './decode/fields.ts';
import type { Client, SiteIdentity } from './model.ts';
import { classicSitePath } from './ways-in.ts';

/** Undefined where the classic API is closed to this credential, or lacks the path. */
async function classicRowsIfOpen(api: ConsoleApi, path: string): Promise<JsonObject[] | undefined> {
  if (!(await api.capabilities()).classic) return undefined;
  return api.classic.rows({ path }).catch((error: unknown) => {
    if (hasCode(error, 'auth', 'forbidden', 'not_found', 'api_error')) return undefined;
    throw error;
  });
}

/** A site's clients, with their switch ports where those can be had. */
export async function clientsWithPorts(api: ConsoleApi, site: SiteIdentity): Promise<Client[]> {
  const rows = (await api.capabilities()).integration
    ? await classicRowsIfOpen(api, `${classicSitePath(site)}/stat/sta`)
    : undefined;
  return rows?.map(classicClient) ?? (await api.clients(site)).data;
}

export async function consoleVersions(api: ConsoleApi, site: SiteIdentity) {
  const { networkVersion } = await api.capabilities();
  const [info] = (await classicRowsIfOpen(api, `${classicSitePath(site)}/stat/sysinfo`)) ?? [];
  return {
    network: text(info?.version) ?? networkVersion,
    os: text(info?.console_display_version),
  };
}

/** Only these fields leave here: the rows also hold password hashes. */
export async function consoleAdmins(api: ConsoleApi) {
  const rows = await api.classic.rows({ path: '/api/stat/admin' });
  return rows.map((row) => ({
    name: text(row.name),
    email: text(row.email),
    everywhere: boolean(row.is_super) === true,
    roles: objects(row.roles).map((role) => ({
      shortName: text(role.site_name),
      role: text(role.role),
    })),
  }));
}
