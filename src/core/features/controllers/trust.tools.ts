import * as z from 'zod';
import { connectionOf } from '../../fleet/connect.ts';
import type { Controller } from '../../fleet/model.ts';
import { type FailureRow, Sweep } from '../../fleet/sweep.ts';
import { formatFingerprint, parseFingerprint } from '../../platform/http/address.ts';
import { fetchCertificate } from '../../platform/http/certificate.ts';
import type { Context } from '../../tool/context.ts';
import type { Plan, Step } from '../../tool/plan.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { type ControllerDraft, draftController } from './draft.ts';
import { registered } from './registered.ts';
import { saveDrafts } from './save.ts';

export const trustController = defineTool({
  name: 'trust_controller',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Show the certificate that a controller presents, and pin it. No request or credential is sent.',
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
    const certificate = await certificateOf(controller, context, context.signal);
    if (fingerprint !== undefined && parseFingerprint(fingerprint) !== certificate.fingerprint) {
      const shown = formatFingerprint(certificate.fingerprint);
      throw new UnifiError(
        'certificate',
        `${controller.name} presents another certificate: ${shown}.`,
        {
          hint: 'Check the address, and whether something on the path is intercepting it.',
        },
      );
    }
    const replaced = controller.fingerprint && controller.fingerprint !== certificate.fingerprint;
    return {
      ...planOf(pinning(controller, certificate, context), []),
      warnings: replaced
        ? ['This replaces a pinned certificate. Go on only if you know why it has changed.']
        : [],
    };
  },
  async apply({ steps, preview }, context) {
    const drafts = steps.map((step) => step.data);
    await saveDrafts(context, drafts);
    const pinned = drafts.map(({ name, config }) => ({ name, fingerprint: config.fingerprint }));
    return { ...listOf(pinned), errors: preview?.errors as FailureRow[] };
  },
  undo: 'To pin another certificate, use `unifi controller trust` again.',
});

async function planAll(context: Context): Promise<Plan<ControllerDraft>> {
  const sweep = await Sweep.of(context, {});
  const steps = await sweep.run(async (controller) => {
    const { type, url, fingerprint, ca, insecure } = controller;
    const settled =
      type === 'cloud' || url.startsWith('http:') || (fingerprint ?? ca) !== null || insecure;
    if (settled || !controller.registered) return [];
    const certificate = await sweep.ask({ controller }, ({ signal }) =>
      certificateOf(controller, context, signal),
    );
    // A publicly signed certificate needs no pin, and one would break at its next renewal.
    return certificate && !certificate.trustedBySystem
      ? pinning(controller, certificate, context)
      : [];
  });
  const warnings = sweep.errors.map((error) => `Skipped: ${error.message}`);
  return { ...planOf(steps.flat(), sweep.errors), warnings };
}

function planOf(steps: Step<ControllerDraft>[], errors: FailureRow[]): Plan<ControllerDraft> {
  return { steps, preview: { errors }, unchanged: { ...listOf([]), errors } };
}

function certificateOf(controller: Controller, { runtime }: Context, signal: AbortSignal) {
  const { settings, addressOverride } = runtime;
  return fetchCertificate(connectionOf(controller), { settings, signal, addressOverride });
}

function pinning(
  controller: Controller,
  { fingerprint, subject, validTo }: Awaited<ReturnType<typeof fetchCertificate>>,
  context: Context,
): Step<ControllerDraft>[] {
  const step = draftController(controller.name, { fingerprint }, controller, context);
  const summary = `Pin the certificate of ${controller.name} at ${controller.url} (${subject}, valid until ${validTo})`;
  return step ? [{ ...step, summary }] : [];
}
