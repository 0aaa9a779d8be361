// Resources are reading tools under a URI, so they pass the same checks as any call.
import {
  type ListResourcesResult,
  type ListResourceTemplatesResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  ResourceNotFoundError,
  UriTemplate,
} from '@modelcontextprotocol/server';
import { unescape } from 'node:querystring';
import { callTool } from '../core/pipeline/index.ts';
import { SELECTED_CONTROLLER } from '../core/platform/settings/registry.ts';
import { mayUse } from '../core/tool/authorise.ts';
import { findEntry, summaryOf } from '../core/tool/catalogue.ts';
import { EXIT, toUnifiError } from '../core/util/errors.ts';
import type { JsonObject } from '../core/util/values.ts';
import { compact } from './compact.ts';
import { firstPage } from './continuation.ts';
import type { Exchange } from './exchange.ts';
import { cleanForModel } from './for-model.ts';
import { adviceInToolTerms } from './hints.ts';

const mimeType = 'application/json';

/** A template's variables are the tool's arguments. A fixed URI covers the selected controller, or else the fleet. */
const RESOURCES = [
  { uri: 'sites://', name: 'sites', tool: 'list_sites' },
  { uri: 'site-manager://health', name: 'health', tool: 'fleet_health' },
  { uri: 'site-manager://sites', name: 'cloud-sites', tool: 'list_all_sites_aggregated' },
  { uri: 'site-manager://internet-health', name: 'internet-health', tool: 'get_internet_health' },
  { uri: 'sites://{site_id}/devices', name: 'devices', tool: 'list_devices' },
  { uri: 'sites://{site_id}/clients', name: 'clients', tool: 'list_clients' },
  { uri: 'sites://{site_id}/networks', name: 'networks', tool: 'list_networks' },
];

export async function listResources(exchange: Exchange): Promise<ListResourcesResult> {
  const offered = await offeredTo(exchange);
  return { resources: offered.filter(({ uri }) => !UriTemplate.isTemplate(uri)) };
}

export async function listTemplates(exchange: Exchange): Promise<ListResourceTemplatesResult> {
  const templates = (await offeredTo(exchange)).filter(({ uri }) => UriTemplate.isTemplate(uri));
  return {
    resourceTemplates: templates.map(({ uri, ...rest }) => ({ uriTemplate: uri, ...rest })),
  };
}

export async function readResource(exchange: Exchange, uri: string): Promise<ReadResourceResult> {
  const { host, caller, signal, onProgress } = exchange;
  const { tool, variables } = resolve(uri);
  try {
    const input = Object.keys(variables).length > 0 ? variables : await reach(exchange);
    const outcome = await callTool(host.runtime, caller, {
      tool,
      arguments: input,
      readsOnly: true,
      signal,
      onProgress,
    });
    const { result, budget } = compact(outcome);
    const clean = await cleanForModel(exchange, result, outcome.tool);
    const text = JSON.stringify(
      await firstPage(exchange, tool, adviceInToolTerms(clean, outcome.tool), budget),
    );
    return { contents: [{ uri, mimeType, text }] };
  } catch (thrown) {
    const error = toUnifiError(thrown);
    const code =
      error.exitCode === EXIT.failed
        ? ProtocolErrorCode.InternalError
        : ProtocolErrorCode.InvalidParams;
    const entry = findEntry(tool);
    const worded = adviceInToolTerms(await cleanForModel(exchange, error.toJSON(), entry), entry);
    throw new ProtocolError(code, [worded.message, worded.hint].join(' ').trim(), {
      uri,
      error: worded,
    });
  }
}

async function offeredTo({ host, caller }: Exchange) {
  const standing = {
    principal: await caller.identify(),
    channel: caller.channel,
    settings: host.runtime.settings,
  };
  return RESOURCES.flatMap(({ uri, name, tool }) => {
    const entry = findEntry(tool);
    return entry && mayUse(entry, standing)
      ? [{ uri, name, description: summaryOf(entry), mimeType }]
      : [];
  });
}

function resolve(uri: string): { tool: string; variables: JsonObject } {
  for (const { uri: template, tool } of RESOURCES) {
    const match = new UriTemplate(template).match(uri);
    if (!match) continue;
    const variables = Object.entries(match).map(
      ([name, value]) => [name, unescape(String(value))] as const,
    );
    return { tool, variables: Object.fromEntries(variables) };
  }
  throw new ResourceNotFoundError(uri, 'There is no such resource. See resources/list.');
}

async function reach({ host, caller }: Exchange): Promise<JsonObject> {
  const controller =
    (await caller.selection?.get()) ?? host.runtime.settings.get(SELECTED_CONTROLLER);
  return controller === undefined ? { all_controllers: true } : { controller };
}
