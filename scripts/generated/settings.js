import wrap from 'wrap-ansi';
import { NOTICE, page, prose, table } from './markdown.js';
import { settingsByArea } from './product.js';

/** The files of `src/core/platform/settings` under each heading. */
const SECTIONS = {
  'Getting connected': ['registry'],
  Files: ['directories', 'settings'],
  Access: ['access', 'remote'],
  'Audit and undo': ['audit', 'undo'],
  Requests: ['http', 'fleet', 'wait', 'backup'],
  Limits: ['limits'],
  'MCP server': ['mcp', 'approvals'],
  Events: ['events'],
  Gateway: ['gateway', 'usage'],
  Rollouts: ['rollout'],
  Worker: ['worker'],
  'Alerts and scheduled work': ['alerts'],
  Logs: ['log'],
  'Several machines': ['scale'],
  'Load tests': ['bench'],
};

async function sections() {
  const areas = await settingsByArea();
  const placed = Object.values(SECTIONS).flat();
  const stray = Object.keys(areas).find((area) => !placed.includes(area));
  if (stray) throw new Error(`Give settings/${stray}.ts a heading in ${import.meta.filename}.`);
  return Object.entries(SECTIONS).map(([title, files]) => [
    title,
    files.flatMap((file) => areas[file]),
  ]);
}

export async function settingsReference() {
  const row = ({ name, fallback, description }) => [
    `\`${name}\``,
    fallback ? `\`${fallback}\`` : '',
    prose(description),
  ];
  return page(
    '# Settings',
    NOTICE,
    'Settings are environment variables, and none is required. An empty one counts as unset. A duration is `30s`, `5m`, `2h` or `7d`, and a bare number is seconds. A `.env` file is read only when `UNIFI_ENV_FILE` names it.',
    (await sections()).map(([title, settings]) => [
      `## ${title}`,
      table(['Variable', 'Default', 'Meaning'], settings.map(row)),
    ]),
  );
}

export async function envExample() {
  const entry = ({ name, fallback = '', description }) =>
    `${wrap(description, 98).replace(/^/gm, '# ')}\n#${name}=${fallback}`;
  return page(
    '# Every setting, at its default. Written by `npm run generate`.\n# Copy this file, and name the copy in UNIFI_ENV_FILE.',
    (await sections()).map(([title, settings]) => [`# --- ${title} ---`, settings.map(entry)]),
  );
}
