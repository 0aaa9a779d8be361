import * as z from 'zod';
import { connectionOf } from '../../fleet/connect.ts';
import type { Controller } from '../../fleet/model.ts';
import { type FailureRow, Sweep } from '../../fleet/sweep.ts';
import { formatFingerprint, parseFingerprint } from '../../platform/http/address.ts';
import { type Certificate, fetchCertificate } from '../../platform/http/certificate.ts';
import type { Context } from '../../tool/context.ts';
import type { Plan, Step } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import type { Connection } from '../../unifi/api.ts';
import { invalid, toUnifiError, UnifiError } from '../../util/errors.ts';
import { type ControllerDraft, draftController } from './draft.ts';
import { registered } from './registered.ts';
import { saveDrafts } from './save.ts';

export const trustController = defineTool({
  name: 'trust_controller',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Show the certificate that a controller presents, and pin it. Access has its own, which is pinned too. No request or credential is sent.',
  tags: ['certificate', 'fingerprint', 'tls', 'ssl', 'self-signed', 'pin'],
  target: 'none',
  localOnly: true,
  input: {
    name: z.string().optional().describe('The controller'),
    all: z.boolean().optional().describe('Every self-signed controller that has no pin yet'),
    fingerprint: z.string().optional().describe('Pin it only if it has this SHA-256'),
  },
  check({ name, all, fingerprint }) {
    if (all ? name === undefined && fingerprint === undefined : name !== undefined) return;
    throw invalid(
      'Name one controller, or give --all by itself.',
      'For example: unifi controller trust office',
    );
  },
  async plan({ name, fingerprint }, context) {
    if (name === undefined) return planAll(context);
    const controller = registered(await context.fleet(), name);
    const { found, missed } = await certificatesAt(portsOf(controller), context, context.signal);
    const wanted = fingerprint === undefined ? undefined : parseFingerprint(fingerprint);
    const accepted = found.filter(
      ({ certificate }) => (wanted ?? certificate.fingerprint) === certificate.fingerprint,
    );
    if (accepted.length === 0) {
      const shown = found
        .map(({ certificate }) => formatFingerprint(certificate.fingerprint))
        .join(', and for Access ');
      throw new UnifiError(
        'certificate',
        `${controller.name} presents another certificate: ${shown}.`,
        {
          hint: 'Check the address, and whether something on the path is intercepting it.',
        },
      );
    }
    const replaced = accepted.some(
      ({ connection: { fingerprint: pinned }, certificate }) =>
        pinned && pinned !== certificate.fingerprint,
    );
    return {
      ...planOf(pinning(controller, accepted, context), []),
      warnings: [
        ...missed,
        ...(replaced
          ? ['This replaces a pinned certificate. Go on only if you know why it has changed.']
          : []),
      ],
    };
  },
  async apply({ steps, preview }, context) {
    const drafts = steps.map((step) => step.data);
    await saveDrafts(context, drafts);
    const pinned = drafts.map(({ name, config }) => ({
      name,
      fingerprint: config.fingerprint,
      access_fingerprint: config.access?.fingerprint ?? null,
    }));
    return { ...listOf(pinned), errors: preview?.errors as FailureRow[] };
  },
  undo: 'To pin another certificate, use `unifi controller trust` again.',
});

async function planAll(context: Context): Promise<Plan<ControllerDraft>> {
  const sweep = await Sweep.of(context, {});
  const warnings: string[] = [];
  const steps = await sweep.run(async (controller) => {
    const unpinned = portsOf(controller).filter(
      ({ connection: { type, url, fingerprint, ca, insecure } }) =>
        type === 'local' && url.startsWith('https:') && (fingerprint ?? ca) === null && !insecure,
    );
    if (unpinned.length === 0 || !controller.registered) return [];
    const { found = [], missed = [] } =
      (await sweep.ask({ controller }, ({ signal }) =>
        certificatesAt(unpinned, context, signal),
      )) ?? {};
    warnings.push(...missed);
    // A publicly signed certificate needs no pin, and one would break at its next renewal.
    return pinning(
      controller,
      found.filter(({ certificate }) => !certificate.trustedBySystem),
      context,
    );
  });
  warnings.sort().push(...sweep.errors.map((error) => `Skipped: ${error.message}`));
  return { ...planOf(steps.flat(), sweep.errors), warnings };
}

function planOf(steps: Step<ControllerDraft>[], errors: FailureRow[]): Plan<ControllerDraft> {
  return { steps, preview: { errors }, unchanged: { ...listOf([]), errors } };
}

/** A port that has a certificate, and the field that pins it. */
interface PinnedPort {
  field: 'fingerprint' | 'access_fingerprint';
  connection: Connection;
}

type Presented = PinnedPort & { certificate: Certificate };

function portsOf(controller: Controller): PinnedPort[] {
  const connection = connectionOf(controller);
  const own = { field: 'fingerprint', connection } as const;
  return connection.access
    ? [own, { field: 'access_fingerprint', connection: connection.access }]
    : [own];
}

/** Throws only if none of the ports answers. */
async function certificatesAt(ports: PinnedPort[], { runtime }: Context, signal: AbortSignal) {
  const { settings, addressOverride } = runtime;
  const outcomes = await Promise.allSettled(
    ports.map(async (port): Promise<Presented> => ({
      ...port,
      certificate: await fetchCertificate(port.connection, { settings, signal, addressOverride }),
    })),
  );
  signal.throwIfAborted();
  const found = outcomes.flatMap((one) => (one.status === 'fulfilled' ? one.value : []));
  const errors = outcomes.flatMap((one) =>
    one.status === 'rejected' ? toUnifiError(one.reason) : [],
  );
  if (errors[0] && found.length === 0) throw errors[0];
  return { found, missed: errors.map(({ message }) => `Skipped: ${message}`) };
}

function pinning(
  controller: Controller,
  presented: Presented[],
  context: Context,
): Step<ControllerDraft>[] {
  const changed = presented.filter(
    ({ connection, certificate }) => connection.fingerprint !== certificate.fingerprint,
  );
  const pins = Object.fromEntries(
    changed.map(({ field, certificate }) => [field, certificate.fingerprint]),
  );
  const step = draftController(controller.name, pins, controller, context);
  const places = changed.map(
    ({ connection: { url }, certificate: { subject, validTo } }) =>
      `at ${url} (${subject}, valid until ${validTo})`,
  );
  const summary = `Pin the certificate of ${controller.name} ${places.join(' and ')}`;
  return step ? [{ ...step, summary }] : [];
}
