// Adding and removing servers, each of which is a preference and a row of the store.
import { randomUUID } from 'node:crypto';
import { isLoopback } from '../../platform/http/address.ts';
import type { Runtime } from '../../platform/runtime.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import { storeService } from '../../platform/store/service.ts';
import { vaultService } from '../../platform/store/vault.ts';
import type { Step } from '../../tool/plan.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { OWN_SERVER } from '../discovery/search/filter.ts';
import { type Launch, routes, type Upstream, upstreams, type UpstreamSecrets } from './config.ts';
import { FULL_WEIGHT } from './health.ts';
import { describeLaunch } from './secrets.ts';
import { expand } from './variables.ts';

export interface UpstreamDraft extends Omit<Upstream, 'id'> {
  secrets: UpstreamSecrets;
}

/**
 * Variables in secrets are expanded now, to be encrypted. The launch is only validated, so that it
 * stores no secret.
 */
export function checkDraft(draft: UpstreamDraft, settings: Settings): UpstreamDraft {
  if (draft.name === OWN_SERVER) {
    throw invalid(`"${OWN_SERVER}" stands for unifi's own tools.`, 'Choose another name.');
  }
  const launch = expandLaunch(draft.launch, settings);
  const pairs = Object.entries(draft.secrets);
  const secrets = Object.fromEntries(pairs.map(([name, text]) => [name, expand(text, settings)]));
  if (launch.transport !== 'stdio') checkAddress(launch.url, secrets);
  return { ...draft, secrets };
}

export function expandLaunch(launch: Launch, settings: Settings): Launch {
  const fill = (text: string) => expand(text, settings);
  if (launch.transport !== 'stdio') return { ...launch, url: fill(launch.url) };
  const { command, args, cwd } = launch;
  return { ...launch, command: fill(command), args: args.map(fill), cwd: fill(cwd) };
}

function checkAddress(address: string, headers: UpstreamSecrets): void {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol)) {
    throw invalid('The address is not an HTTP URL.', 'Write it like https://mcp.example.com/mcp.');
  }
  if (url.username || url.password) {
    throw invalid('An address cannot hold a password.', 'Give it in an Authorization header.');
  }
  if (url.protocol === 'http:' && !isLoopback(url.hostname)) {
    throw invalid(
      `${url.origin} would be called unencrypted.`,
      'Use https://. Plain HTTP is accepted for loopback only.',
    );
  }
  try {
    new Headers(headers);
  } catch {
    throw invalid('A header cannot be sent as it is.', 'Look for a line break or a stray space.');
  }
}

export function stepToSave(draft: UpstreamDraft, existing: Upstream[]): Step<UpstreamDraft> {
  const { name, launch, secrets, trustHints } = draft;
  const verb = existing.some((one) => one.name === name) ? 'Replace' : 'Add';
  const given = Object.keys(secrets).join(', ');
  const summary = [
    `${verb} ${name}, and ${launch.transport === 'stdio' ? 'run' : 'call'} ${describeLaunch(launch)}`,
    given && `with ${given}`,
    trustHints && 'trusting its read-only hints',
  ];
  return { summary: summary.filter(Boolean).join(', '), target: { name }, data: draft };
}

/** Replaces any servers of the same names, along with all that was learned of them. */
export async function saveUpstreams(
  runtime: Runtime,
  drafts: UpstreamDraft[],
): Promise<Upstream[]> {
  const vault = await runtime.use(vaultService);
  const store = await runtime.use(storeService);
  const added: Upstream[] = [];
  // The transaction also keeps two runs from overwriting each other's preferences.
  await store.write(async (writer) => {
    let all = await upstreams.read(runtime);
    for (const { secrets, ...choices } of drafts) {
      const upstream = { id: randomUUID(), ...choices };
      const old = all.find(({ name }) => name === upstream.name);
      if (old) await writer.deleteFrom('upstreams').where('id', '=', old.id).execute();
      const sealed = vault.seal(secrets, purposeOf(upstream));
      await writer
        .insertInto('upstreams')
        .values({ id: upstream.id, sealed, tools: '[]', failures: 0, weight: FULL_WEIGHT })
        .execute();
      all = [...all.filter((one) => one !== old), upstream];
      added.push(upstream);
    }
    await upstreams.write(runtime, all);
  });
  return added;
}

export async function removeUpstream(runtime: Runtime, { id, name }: Upstream): Promise<void> {
  const store = await runtime.use(storeService);
  await store.write(async (writer) => {
    await writer.deleteFrom('upstreams').where('id', '=', id).execute();
    await writer.deleteFrom('route_turns').execute();
    const rules = (await routes.read(runtime))
      .map((rule) => ({ ...rule, servers: rule.servers.filter((server) => server !== name) }))
      .filter((rule) => rule.servers.length > 0);
    const others = (await upstreams.read(runtime)).filter((one) => one.id !== id);
    await routes.write(runtime, rules);
    await upstreams.write(runtime, others);
  });
}

export async function secretsOf(runtime: Runtime, upstream: Upstream): Promise<UpstreamSecrets> {
  const store = await runtime.use(storeService);
  const vault = await runtime.use(vaultService);
  const row = await store.read
    .selectFrom('upstreams')
    .select('sealed')
    .where('id', '=', upstream.id)
    .executeTakeFirst();
  try {
    return vault.open(row?.sealed ?? '', purposeOf(upstream)) as UpstreamSecrets;
  } catch (cause) {
    const problem = 'Its address, its store or the key has changed since it was added.';
    throw new UnifiError('credential_key', `${problem} Remove it, and add it again.`, { cause });
  }
}

/** Editing the address in config.json must not send the secrets somewhere new. */
function purposeOf({ id, launch }: Upstream): string {
  const address = launch.transport === 'stdio' ? [launch.command, ...launch.args] : launch.url;
  return JSON.stringify(['upstream', id, address]);
}
