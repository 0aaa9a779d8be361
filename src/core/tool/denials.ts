// What denying a module covers. A tool belongs to one module, and an allow list goes by that alone.
// A denial also covers the tools of other modules that do what the denied name says.
import type { Scope } from '../auth/principal.ts';
import { UnifiError } from '../util/errors.ts';
import { matchesGlob } from '../util/glob.ts';
import type { ToolEntry } from './entry.ts';

type Tool = Pick<ToolEntry, 'name' | 'module'>;

const ALSO_COVERS: Record<string, { modules?: string[]; tools?: RegExp }> = {
  events: { tools: /_events$/ },
  fleet: { modules: ['rollout', 'config'] },
  gateway: { modules: ['upstream'] },
  integration_api: { modules: ['config'] },
  network: {
    modules: ['integration_api', 'sites', 'config'],
    tools: /^connector_network_|^fleet_(backup|rotate_wifi|upgrade)$|^(resume|undo)_rollout$/,
  },
  protect: { tools: /^connector_protect_/ },
  rollout: { tools: /^(apply|restore)_config$/ },
  sites: { tools: /(^|_)sites?(_|$)|^list_trends$/ },
  undo: { tools: /^undo_/ },
  upstream: { modules: ['gateway'] },
};

/** The name under which a scope denies the tool, if it does. */
export function deniedModule({ name, module }: Tool, scope: Scope): string | undefined {
  if (scope.denyModules.length === 0) return undefined;
  const covering = Object.entries(ALSO_COVERS)
    .filter(([, { modules = [], tools }]) => modules.includes(module) || tools?.test(name))
    .map(([denied]) => denied);
  return firstDenied([module, ...covering], scope);
}

interface RawRequest {
  application: string;
  path: string;
  /** Whether it goes through the cloud connector. */
  relayed: boolean;
}

/** A raw request can reach any application, so it is judged by where it goes. */
export function refuseDeniedRequest(
  { application, path, relayed }: RawRequest,
  scope: Scope,
): void {
  const official = application === 'network' && /^\/*integrations?(\/|$)/i.test(path);
  const reached = [
    application,
    ...(official ? ['integration_api'] : []),
    ...(relayed ? ['connector'] : []),
  ];
  const denied = firstDenied(reached, scope);
  if (!denied) return;
  throw new UnifiError('forbidden', `This token does not cover requests to ${denied}.`, {
    hint: `It denies the module ${denied}. Ask a fleet-admin for a token that does not.`,
  });
}

function firstDenied(modules: string[], { denyModules }: Scope): string | undefined {
  return modules.find((module) => denyModules.some((pattern) => matchesGlob(module, pattern)));
}
