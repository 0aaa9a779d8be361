// Reads the server list that Claude Desktop, Claude Code, Cursor or VS Code saves.
import { basename, dirname, resolve } from 'node:path';
import * as z from 'zod';
import { anySpelling } from '../../platform/files/columns.ts';
import { parseJson } from '../../platform/files/document.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import { describeIssues } from '../../tool/validate.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { isObject, type JsonObject } from '../../util/values.ts';
import { type Launch, serverName } from './config.ts';
import { checkDraft, type UpstreamDraft } from './registry.ts';

const MOST_SERVERS = 200;

const word = z.union([z.string(), z.boolean()]).transform(String);
const words = z.record(z.string(), word).nullish();
const entrySchema = z.object({
  type: z.string().nullish(),
  command: z.string().min(1).nullish(),
  args: z.array(word).nullish(),
  cwd: z.string().nullish(),
  env: words,
  envFile: z.never('is not read; name its variables under "env"').optional(),
  url: z.string().nullish(),
  serverUrl: z.string().nullish(),
  headers: words,
  disabled: z.unknown().optional(),
  enabled: z.unknown().optional(),
});
const switchSchema = anySpelling(entrySchema.pick({ disabled: true, enabled: true }));
const servers = z.custom<JsonObject>(isObject).optional().catch(undefined);
const fileSchema = anySpelling(
  z.object({
    mcpServers: servers,
    servers,
    mcp: z.object({ servers }).optional().catch(undefined),
  }),
);

export interface ClientFile {
  drafts: UpstreamDraft[];
  disabled: string[];
  /** Entries that cannot be used. They do not stop the others from being imported. */
  errors: { server: string; code: string; message: string }[];
}

export function readClientFile(text: string, source: string, settings: Settings): ClientFile {
  const json = parseJson(text, source, settings, { comments: true, numbers: 'text' });
  const entries = Object.entries(serversIn(json, source));
  if (entries.length > MOST_SERVERS) {
    throw new UnifiError('limit_exceeded', `${source} lists more than ${MOST_SERVERS} servers.`, {
      hint: 'Import those that you need.',
    });
  }
  const file: ClientFile = { drafts: [], disabled: [], errors: [] };
  for (const [server, entry] of entries) {
    const { disabled, enabled } = switchSchema.safeParse(entry).data ?? {};
    if (disabled === true || enabled === false) {
      file.disabled.push(server);
      continue;
    }
    try {
      const draft = checkDraft(draftOf(server, entry, workspaceOf(source)), settings);
      if (file.drafts.some(({ name }) => name === draft.name)) {
        throw invalid(`Another server is also called ${draft.name}.`, 'Rename one of them.');
      }
      file.drafts.push(draft);
    } catch (error) {
      if (!(error instanceof UnifiError)) throw error;
      const message = `${server} is left out. ${error.message} ${error.hint ?? ''}`.trim();
      file.errors.push({ server, code: error.code, message });
    }
  }
  return file;
}

function serversIn(document: unknown, source: string): JsonObject {
  const top = fileSchema.safeParse(document).data;
  const listed = top?.mcpServers ?? top?.servers ?? top?.mcp?.servers ?? {};
  if (Object.keys(listed).length > 0) return listed;
  throw invalid(
    `${source} lists no MCP servers.`,
    'It should look like {"mcpServers": {"NAME": {"command": "…"}}}. "servers" works too.',
  );
}

/** The folder in which the client would have started its servers. */
function workspaceOf(source: string): string {
  const folder = dirname(resolve(source));
  return ['.vscode', '.cursor'].includes(basename(folder)) ? dirname(folder) : folder;
}

function draftOf(title: string, raw: unknown, workspace: string): UpstreamDraft {
  const parsed = anySpelling(entrySchema).safeParse(raw);
  if (!parsed.success) throw invalid(`${describeIssues(parsed.error)}.`, 'Correct the file.');
  const entry = parsed.data;
  const unaccented = title.normalize('NFKD').replace(/\p{M}/gu, '');
  const name = unaccented.replace(/[^a-z0-9]{2,}|[^\w-]/gi, '-').replace(/^[_-]|[_-]$/g, '');
  if (!serverName.safeParse(name).success) {
    throw invalid('Its name cannot begin a tool name.', 'Use up to 40 letters and digits.');
  }
  const local = (text: string) => text.replaceAll('${workspaceFolder}', () => workspace);
  const launch = launchOf(entry, local, workspace);
  const given = Object.entries((launch.transport === 'stdio' ? entry.env : entry.headers) ?? {});
  const secrets = Object.fromEntries(given.map(([key, value]) => [key, local(value)]));
  return { name, launch, secrets, trustHints: false };
}

function launchOf(
  { type, command, args, cwd, url, serverUrl }: z.output<typeof entrySchema>,
  local: (text: string) => string,
  workspace: string,
): Launch {
  const address = url ?? serverUrl;
  if (command && (!address || type === 'stdio')) {
    const folder = local(cwd ?? '.');
    return {
      transport: 'stdio',
      command: local(command),
      args: (args ?? []).map(local),
      cwd: folder.startsWith('${') ? folder : resolve(workspace, folder),
    };
  }
  if (!address) throw invalid('It has neither "command" nor "url".', 'Give it one.');
  if (type && !/sse|http/i.test(type)) {
    throw invalid(`Its type, ${type}, does not go with a URL.`, 'Use http or sse.');
  }
  return { transport: transportFor(address, type), url: address };
}

/** Cursor saves no type, and by custom the older transport is served at /sse. */
export function transportFor(url: string, type?: string | null): 'http' | 'sse' {
  return (type ? /^sse$/i.test(type) : /\/sse\/?(\?|$)/.test(url)) ? 'sse' : 'http';
}
