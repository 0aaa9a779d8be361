// Raw requests to a console's applications, relayed by the cloud.
import * as z from 'zod';
import { consoleName } from '../../fleet/model.ts';
import { consoleInput } from '../../products/cloud/console-input.ts';
import { jsonObject } from '../../tool/inputs.ts';
import { onlyStep, shownRequest } from '../../tool/plan.ts';
import {
  asResult,
  authoriseRaw,
  rawQueryInput,
  rawReadInputs,
  readRaw,
} from '../../tool/raw-request.ts';
import { defineTool } from '../../tool/tool.ts';
import type { ApiRequest } from '../../unifi/api.ts';
import { checkRawPath, checkRawReadPath } from '../../unifi/raw-path.ts';

const TITLES = { network: 'Network', protect: 'Protect' };
const APPLICATIONS = ['network', 'protect'] as const;
const PREVIEW_KEYS = {
  POST: 'would_post_to',
  PUT: 'would_put_to',
  PATCH: 'would_patch_to',
  DELETE: 'would_delete',
};

type Relayed = keyof typeof TITLES;

const common = {
  module: 'connector',
  tags: ['raw', 'proxy', 'passthrough', 'api', 'request', 'remote', 'cloud'],
  target: 'console' as const,
  cloudOnly: true,
};

const address = {
  console_id: consoleInput,
  path: z.string().describe('Below /proxy/APPLICATION, such as integration/v1/sites'),
};

const reader = (application: Relayed) =>
  defineTool({
    ...common,
    name: `connector_${application}_get`,
    tier: 'read',
    description: `Read any ${TITLES[application]} API path of a console, through the cloud. The reply comes as it is, one page at a time; a bare list becomes {count, data}. Downloads, and paths such as vouchers and settings whose secrets cannot be redacted, need the admin role.`,
    input: { ...address, ...rawReadInputs },
    check: ({ path }) => void checkRawReadPath(path),
    run: (input, context) => readRaw(application, input, context),
  });

const writer = (application: Relayed, method: keyof typeof PREVIEW_KEYS) =>
  defineTool({
    ...common,
    name: `connector_${application}_${method.toLowerCase()}`,
    tier: 'destructive',
    description: `Send a ${method} to any ${TITLES[application]} API path of a console, through the cloud. It is sent as given and is not read back, so prefer a tool made for the change.`,
    input: {
      ...address,
      params: rawQueryInput,
      ...(method !== 'DELETE' && { body: jsonObject('The JSON body').optional() }),
    },
    check: ({ path }) => void checkRawPath(path),
    plan({ path: given, params, body }, context) {
      const { console } = context;
      const path = checkRawPath(given);
      authoriseRaw(application, path, context);
      const endpoint = `connector/consoles/${console.id}/proxy/${application}${path}`;
      const name = consoleName(console) ?? console.id;
      const data: ApiRequest = { method, path, query: params, body };
      const step = {
        summary: `Send a raw ${method} to ${TITLES[application]} on ${name}`,
        target: { name },
        request: shownRequest({ ...data, path: `/v1/${endpoint}` }),
        data,
      };
      const preview = { raw: true, [PREVIEW_KEYS[method]]: endpoint };
      return {
        steps: [step],
        preview: method === 'DELETE' ? preview : { ...preview, body: body ?? null },
      };
    },
    undo: 'What a raw request changed is not known.',
    apply: async (plan, { api }) =>
      asResult(await api.raw(application).request(onlyStep(plan).data)),
  });

export const connectorTools = APPLICATIONS.flatMap((application) => [
  reader(application),
  ...(['POST', 'PUT', 'PATCH', 'DELETE'] as const).map((method) => writer(application, method)),
]);
