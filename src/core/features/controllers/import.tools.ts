import * as z from 'zod';
import { labelsFromFile } from '../../fleet/labels.ts';
import {
  type FileRecord,
  readTable,
  rowErrors,
  type RowProblem,
} from '../../platform/files/records.ts';
import { MAX_CONTROLLERS } from '../../platform/settings/limits.ts';
import { fileInput } from '../../tool/inputs.ts';
import type { Step } from '../../tool/plan.ts';
import { defineTool } from '../../tool/tool.ts';
import { describeIssues } from '../../tool/validate.ts';
import { invalid, UnifiError } from '../../util/errors.ts';
import { type ControllerDraft, draftController } from './draft.ts';
import { controllerFields } from './fields.ts';
import { ControllerNamer } from './naming.ts';
import { checkRoom, saveDrafts } from './save.ts';

const COLUMNS = {
  name: ['controller', 'controller name'],
  display_name: [],
  type: ['kind'],
  url: ['address', 'host'],
  api_key: ['key'],
  username: ['user', 'login'],
  password: [],
  totp_secret: ['totp', '2fa secret', 'mfa secret'],
  fingerprint: ['sha256'],
  ca: [],
  insecure: [],
  proxy: [],
  platform: [],
  access_token: [],
  access_url: [],
  access_fingerprint: [],
  default_site: [],
  labels: ['label', 'tags'],
  enabled: [],
  // What `controller list` adds, so that its output can be edited and imported.
  auth: [],
  ca_sha256: [],
  default: [],
};

/** Ignoring one of these would register a controller differently from what its row says. */
const MISTAKEN_FOR = {
  url: ['port'],
  api_key: ['token', 'api token'],
  password: ['pw', 'pwd'],
  fingerprint: ['thumbprint'],
  insecure: ['verify ssl', 'verify tls', 'local verify ssl'],
  enabled: ['disabled'],
};

const lowerCase = <T>(schema: z.ZodType<T>) =>
  z
    .preprocess((value) => (typeof value === 'string' ? value.toLowerCase() : value), schema)
    .optional();
const yesOrNo = z.union([z.boolean(), z.stringbool()], 'expected yes or no').optional();

const rowSchema = controllerFields.extend({
  name: z.string().max(200),
  type: lowerCase(controllerFields.shape.type),
  platform: lowerCase(controllerFields.shape.platform),
  insecure: yesOrNo,
  enabled: yesOrNo,
});

export const importControllers = defineTool({
  name: 'import_controllers',
  module: 'admin_tools',
  tier: 'fleet-admin',
  description:
    'Register or update many controllers from CSV, JSON or YAML: all of them or none. No controller is contacted, and what a row leaves out stays as it is.',
  tags: ['bulk', 'spreadsheet', 'load'],
  target: 'none',
  input: fileInput(
    'Rows of name, type, url, api_key, username, password, fingerprint, proxy and labels',
  ),
  async plan({ content, source }, context) {
    const maxRows = context.settings.get(MAX_CONTROLLERS);
    const { records, otherColumns } = await readTable(
      content,
      {
        source,
        columns: COLUMNS,
        required: ['name'],
        extraColumns: 'ignore',
        mistakenFor: MISTAKEN_FOR,
        maxRows,
        maxRowsSetting: MAX_CONTROLLERS.name,
      },
      context.settings,
    );
    if (records.length === 0) {
      throw invalid(`${source} holds no controllers.`, 'Add a row for each, below the header.');
    }

    const fleet = await context.fleet();
    const steps: Step<ControllerDraft>[] = [];
    const problems: RowProblem[] = [];
    const namer = new ControllerNamer(fleet);
    const lineOfName = new Map<string, number>();
    for (const record of records) {
      try {
        const { name, ...fields } = parseRow(record);
        const { slug, existing } = namer.resolve(name, fields.url);
        const earlier = lineOfName.get(slug);
        if (earlier !== undefined)
          throw new UnifiError('invalid_input', `The name ${slug} is also on line ${earlier}.`);
        lineOfName.set(slug, record.line);
        // A listing shows the default cloud address explicitly, which must not count as a change of
        // address.
        if (existing && fields.url === existing.url) delete fields.url;
        const step = draftController(name, fields, existing, context, slug);
        if (step) steps.push(step);
      } catch (error) {
        if (!(error instanceof UnifiError) || error.code === 'local_only') throw error;
        problems.push({ line: record.line, message: error.message });
      }
    }
    if (problems.length > 0) throw rowErrors(source, problems);

    const unchanged = records.length - steps.length;
    const ignored = otherColumns.length > 0 && { ignored_columns: otherColumns };
    const counts = { ...tally(steps), unchanged, ...ignored };
    checkRoom(fleet.controllers().filter((one) => one.registered).length + counts.added, maxRows);
    const warnings = ignored ? [`Ignored these columns: ${otherColumns.join(', ')}.`] : [];
    return { steps, warnings, preview: counts, unchanged: counts };
  },
  async apply({ steps, preview }, context) {
    const drafts = steps.map((step) => step.data);
    await saveDrafts(context, drafts);
    return { changed: true, ...preview, ...tally(steps), unchanged: Number(preview?.unchanged) };
  },
  undo: 'Former settings and credentials are not kept. Import the earlier file, or use `unifi controller remove`.',
});

function parseRow({ values }: FileRecord) {
  const parsed = rowSchema.safeParse({ ...values, labels: labelsFromFile(values.labels) });
  if (parsed.success) return parsed.data;
  throw new UnifiError('invalid_input', describeIssues(parsed.error));
}

function tally(steps: Step<ControllerDraft>[]) {
  const updated = steps.filter((step) => step.data.existing).length;
  return { added: steps.length - updated, updated };
}
