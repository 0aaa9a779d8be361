import { type Examples, toolCommand } from '../../cli/command.ts';
import { toJson } from '../../cli/render/render.ts';
import type { JsonObject } from '../../core/util/values.ts';

export const topics = { api: 'Send any other request to a controller' };

const SITE = 'api/s/default';

/** For each method: what its examples achieve, and what follows the method. */
const EXAMPLES: Record<string, Examples> = {
  get: [
    ["Read a site's health from the classic API", `${SITE}/stat/health`],
    ['Add a query', `integration/v1/sites --params '{"limit":200}'`],
    ['Ask another application', 'proxy/protect/integration/v1/cameras'],
  ],
  post: [['Send a command', `${SITE}/cmd/backup --body '{"cmd":"list-backups"}'`]],
  put: [['Change a field', `${SITE}/rest/portforward/ID --body '{"log":true}'`]],
  patch: [['Rename a camera', `proxy/protect/integration/v1/cameras/ID --body '{"name":"Door"}'`]],
  delete: [['Delete a row', `${SITE}/rest/portforward/ID`]],
};

const text = (reply: JsonObject) =>
  Object.keys(reply).length === 0 ? 'Accepted, with an empty reply.' : toJson(reply, 2);

const command = (method: string, examples: Examples) =>
  toolCommand({
    tool: `api_${method}`,
    args: ['path'],
    examples: examples.map(([purpose, rest]) => [
      purpose,
      `api ${method} ${rest} -c harbour-dental`,
    ]),
    view: { text },
    ...(method === 'get' && {
      out: 'optional',
      flagNames: { download: null },
      prepare: (input, { out }) => Promise.resolve(out ? { ...input, download: true } : input),
    }),
  });

export default Object.fromEntries(
  Object.entries(EXAMPLES).map(([method, examples]) => [
    `api ${method}`,
    command(method, examples),
  ]),
);
