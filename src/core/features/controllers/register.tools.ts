import * as z from 'zod';
import { addressOf } from '../../fleet/environment.ts';
import type { Context } from '../../tool/context.ts';
import { onlyStep, type Plan } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { invalid } from '../../util/errors.ts';
import { withoutBlanks } from '../../util/values.ts';
import { describeController } from './describe.ts';
import { type ControllerDraft, draftController } from './draft.ts';
import { compatibleFields, unifyFields } from '../../tool/enuno/controller-fields.ts';
import { type ControllerFields, controllerFields } from './fields.ts';
import { ControllerNamer } from './naming.ts';
import { registered } from './registered.ts';
import { saveDrafts } from './save.ts';

const name = z.string().trim().min(1).max(200).describe('A name for it');

export const registerController = defineTool({
  name: 'register_controller',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Add a console, a self-hosted controller or a cloud account to the registry. It is not contacted.',
  tags: ['add', 'connect', 'set up', 'onboard'],
  target: 'none',
  input: {
    name,
    ...controllerFields.omit({ enabled: true }).shape,
    ...compatibleFields.shape,
    cloud_account: z.string().optional().describe('Share the key of this registered cloud account'),
    make_default: z.boolean().optional().describe('Use it for reads that name no controller'),
  },
  async plan({ name, cloud_account, make_default, ...input }, context) {
    const fields = unifyFields(input);
    if (cloud_account === undefined) return planRegistration(name, fields, context, make_default);

    const account = registered(await context.fleet(), cloud_account);
    const { labels, display_name, default_site, type = 'cloud', ...connectionFields } = fields;
    if (
      account.type !== 'cloud' ||
      type !== 'cloud' ||
      Object.keys(withoutBlanks(connectionFields)).length > 0
    ) {
      throw invalid(
        'cloud_account shares the key and the address of a cloud account.',
        'Name a cloud account, and give no credential, address or certificate beside it.',
      );
    }
    const shared = { type, api_key: account.secrets().apiKey, labels, display_name, default_site };
    const { url, fingerprint, ca, proxy } = account.config;
    const route = {
      url: url ?? '',
      fingerprint: fingerprint ?? '',
      ca: ca ?? '',
      proxy: proxy ?? '',
    };
    const plan = await planRegistration(name, { ...shared, ...route }, context, make_default);
    onlyStep(plan).data.config.accountId = account.id;
    return plan;
  },
  apply: (plan, context, { make_default }) => register(plan, context, make_default),
  undo: 'Remove it with `unifi controller remove`.',
});

export const registerCloudAccount = defineTool({
  name: 'register_cloud_account',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description: 'Add a UniFi cloud account by its API key. Every console behind it joins the fleet.',
  tags: ['add', 'site manager', 'ui.com'],
  target: 'none',
  input: {
    name,
    api_key: controllerFields.shape.api_key.unwrap(),
    api_type: z.enum(['cloud', 'cloud-v1', 'cloud-ea']).optional().describe('All mean the same'),
    cloud_api_url: compatibleFields.shape.cloud_api_url,
    labels: controllerFields.shape.labels,
  },
  plan: ({ name, ...input }, context) =>
    planRegistration(name, unifyFields({ ...input, type: 'cloud' }), context),
  apply: (plan, context) => register(plan, context),
  undo: 'Remove it with `unifi controller remove`.',
});

async function planRegistration(
  name: string,
  fields: ControllerFields,
  context: Context,
  makeDefault = false,
): Promise<Plan<ControllerDraft>> {
  const { slug, existing } = new ControllerNamer(await context.fleet()).resolve(name, fields.url);
  const step = existing ? undefined : draftController(name, fields, undefined, context, slug);
  if (!step) {
    throw invalid(
      `A controller named ${slug} is already registered.`,
      'Choose another name, or change that one with `unifi controller update`.',
    );
  }
  if (makeDefault) step.diff?.push({ field: 'default', from: null, to: true });
  return {
    steps: [step],
    warnings: step.data.config.insecure
      ? ['Its certificate will not be checked, so anyone on the path can read its credential.']
      : [],
    preview: { would_register: shown(step.data, context, makeDefault) },
  };
}

async function register(plan: Plan<ControllerDraft>, context: Context, makeDefault = false) {
  const draft = onlyStep(plan).data;
  await saveDrafts(context, [draft], makeDefault ? draft.name : undefined);
  return { registered: shown(draft, context, makeDefault) };
}

function shown({ name, config }: ControllerDraft, { settings }: Context, isDefault: boolean) {
  return { ...describeController(name, config, addressOf(config, settings)), default: isDefault };
}
