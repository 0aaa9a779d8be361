import { type CommandFactory, type Examples, toolCommand } from '../../cli/command.ts';
import { toJson } from '../../cli/render/render.ts';
import type { JsonObject } from '../../core/util/values.ts';

export const topics = {
  connector: "Send raw requests to a console's applications, through the cloud",
  'connector network': 'Raw requests to UniFi Network',
  'connector protect': 'Raw requests to UniFi Protect',
};

/** The default site has this id on every console. */
const SITE = 'integration/v1/sites/88f7af54-98f8-306a-a1c7-c9349722b1f6';
const DNS_RECORD = {
  type: 'A_RECORD',
  enabled: true,
  domain: 'till.example',
  ipv4Address: '10.0.0.9',
  ttlSeconds: 60,
};
const CAMERA = 'integration/v1/cameras/CAMERA_ID';

/** For each command: what its examples achieve, and what follows the console's name. */
const EXAMPLES: Record<string, Examples> = {
  'network get': [
    ["List a console's sites", 'integration/v1/sites'],
    ['Add a query', `${SITE}/devices --params '{"limit":200}'`],
  ],
  'network post': [
    ['Create a DNS record', `${SITE}/dns/policies --body '${JSON.stringify(DNS_RECORD)}'`],
  ],
  'network put': [['Replace a network', `${SITE}/networks/ID --body '{"name":"Staff"}'`]],
  'network patch': [
    ['Log a firewall policy', `${SITE}/firewall/policies/ID --body '{"loggingEnabled":true}'`],
  ],
  'network delete': [
    ['Delete a DNS record', `${SITE}/dns/policies/ID`],
    ['Add a query', `${SITE}/networks/ID --params '{"force":true}'`],
  ],
  'protect get': [
    ['List cameras', 'integration/v1/cameras'],
    ['Save a snapshot', `${CAMERA}/snapshot --out door.jpg`],
  ],
  'protect post': [['Move a camera to a preset', `${CAMERA}/ptz/goto/1`]],
  'protect put': [['Send a body', `PATH --body '{"name":"Door"}'`]],
  'protect patch': [['Rename a camera', `${CAMERA} --body '{"name":"Door"}'`]],
  'protect delete': [['Delete an arm profile', 'integration/v1/arm-profiles/ID']],
};

const text = (reply: JsonObject) =>
  Object.keys(reply).length === 0 ? 'Accepted, with an empty reply.' : toJson(reply, 2);

function command(name: string, examples: Examples): CommandFactory {
  return toolCommand({
    tool: `connector_${name.replace(' ', '_')}`,
    args: ['console_id', 'path'],
    examples: examples.map(([purpose, rest]) => [
      purpose,
      `connector ${name} "Juniper Hotel" ${rest}`,
    ]),
    view: { text },
    ...(name.endsWith(' get') && {
      out: 'optional',
      flagNames: { download: null },
      prepare: (input, { out }) => Promise.resolve(out ? { ...input, download: true } : input),
    }),
  });
}

export default Object.fromEntries(
  Object.entries(EXAMPLES).map(([name, examples]) => [
    `connector ${name}`,
    command(name, examples),
  ]),
);
