import * as z from 'zod';
import { failingChannels } from '../../fleet/alerts/channel-status.ts';
import { clientsService, connectionOf } from '../../fleet/connect.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { type Controller, LOCAL_CONSOLE } from '../../fleet/model.ts';
import { matchesSite } from '../../fleet/names.ts';
import { resolveTarget } from '../../fleet/resolve.ts';
import { duringOutage } from '../../platform/store/outage.ts';
import { warnCaller } from '../../tool/caller.ts';
import type { Context } from '../../tool/context.ts';
import { selectedControllerOf } from '../../tool/selected-controller.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { diagnose } from '../../unifi/diagnose.ts';
import { ERROR_CODES, hasCode, UnifiError } from '../../util/errors.ts';
import { checkForwarding } from '../audit/forward/status.ts';

export const diagnoseController = defineTool({
  name: 'diagnose_controller',
  aliases: ['doctor'],
  module: 'server',
  tier: 'read',
  description:
    'Find out why a controller cannot be used. It checks name lookup, connection, certificate, credentials and API version, and says what to do.',
  tags: ['doctor', 'troubleshoot', 'unreachable', 'login', 'debug'],
  target: 'none',
  input: {
    controller: z.string().optional().describe('A controller, or one of its sites'),
    deep: z
      .boolean()
      .optional()
      .describe('Also run every read, and list the replies that fail or hold something unknown'),
    record: z
      .boolean()
      .optional()
      .describe('Run the deep check, and give its replies, anonymised, as a file for a bug report'),
  },
  async run(input, context) {
    const { fleet, runtime, settings, signal, caller } = context;
    const channels = await checkAlertChannels(context);
    const selected = await selectedControllerOf(caller, settings);
    const visible = await fleet();
    const { controller } = await controllerToCheck(visible, input.controller, selected).catch(
      (error: unknown) => {
        // With no controller to check there is no result to hold these.
        for (const { detail } of channels) runtime.warn(detail);
        throw error;
      },
    );
    const { record = false, deep = false } = input;
    if (deep || record) requireWholeController(visible, controller);
    const console = controller.consoles.get(LOCAL_CONSOLE);
    const checks = await diagnose(connectionOf(controller), {
      clients: await runtime.use(clientsService),
      settings,
      addressOverride: runtime.addressOverride,
      scope: { signal, mayWrite: false },
      onProbed: (found) => console && visible.registry.learnCapabilities(console, found),
    });
    const ok = checks.every((check) => check.status !== 'failed');
    const request = { controller, wanted: input.controller, record };
    const { rows = [], report } =
      ok && (deep || record)
        ? await (await import('./deep/deep-check.ts')).checkDeeply(context, visible, request)
        : {};
    if (record && !ok) warnCaller(context, 'Nothing was recorded: the controller cannot be used.');
    const data = [...checks, ...rows, ...channels, ...(await checkForwarding(context))];
    const result = { controller: controller.name, url: controller.url, ok, ...listOf(data) };
    return { ...result, ...(report && { deep: report }) };
  },
  exitCode({ data }) {
    const failed = data.find((check) => check.status === 'failed');
    return failed && ERROR_CODES[failed.code ?? 'unreachable'];
  },
});

/** A controller's own replies name all its sites, whatever labels the caller is limited to. */
function requireWholeController(fleet: Fleet, controller: Controller): void {
  if (fleet.coversController(controller)) return;
  throw new UnifiError('forbidden', `A deep check reads all of ${controller.name}.`, {
    hint: 'Your labels cover only some of its sites. Ask a fleet-admin to run it.',
  });
}

/** A dead channel cannot report itself. */
async function checkAlertChannels({ store, principal }: Context) {
  const { read } = await store();
  const failing = await duringOutage([], failingChannels(read, principal.scope.labels));
  return failing.map(({ name, failing_since, last_error }) => ({
    check: 'alert_channel' as const,
    status: 'warning' as const,
    detail: `Alerts to ${name} have failed since ${failing_since}. ${last_error ?? ''}`,
    hint: `Try it with \`unifi alert channel test ${name}\`.`,
    code: null,
  }));
}

/**
 * Accepts a site's name too: people often know which site is down, but not which controller has it.
 */
async function controllerToCheck(
  fleet: Fleet,
  name: string | undefined,
  selected: string | undefined,
) {
  const wanted = { kind: 'controller', writing: false } as const;
  try {
    return await resolveTarget(fleet, { ...wanted, controller: name, selected });
  } catch (error) {
    if (hasCode(error, 'ambiguous') && name === undefined) {
      const hint = 'Name one. `unifi fleet health` shows which do not answer.';
      throw new UnifiError('ambiguous', error.message, { hint, details: { ...error.details } });
    }
    if (!hasCode(error, 'not_found') || name === undefined) throw error;
    const [holder, another] = fleet
      .controllers()
      .filter((controller) =>
        fleet
          .consoles(controller)
          .some((console) => fleet.sites(console).some((site) => matchesSite(site, name))),
      );
    if (!holder || another) throw error;
    return { controller: holder };
  }
}

export const healthCheck = defineTool({
  name: 'health_check',
  module: 'server',
  tier: 'read',
  description:
    "Show that unifi itself runs, its version, and the caller's name, role and labels. No controller is contacted.",
  tags: ['ping', 'version', 'whoami'],
  target: 'none',
  input: {},
  async run(_input, { runtime, fleet, principal }) {
    const visible = await fleet();
    const types = new Set(visible.controllers().map((controller) => controller.type));
    const api_type = types.size > 1 ? 'mixed' : ([...types][0] ?? null);
    const { name: caller, role, scope } = principal;
    return {
      status: 'healthy',
      version: runtime.version,
      api_type,
      caller,
      role,
      labels: scope.labels,
      ...(visible.unmatchedScope && { warnings: [visible.unmatchedScope] }),
    };
  },
});
