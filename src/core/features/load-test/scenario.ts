// A scenario: weighted requests whose `{{variables}}` are filled from lists, a table or replies.
import * as z from 'zod';
import { anySpelling } from '../../platform/files/columns.ts';
import { parseDocument } from '../../platform/files/document.ts';
import type { Settings } from '../../platform/settings/settings.ts';
import { describeIssues } from '../../tool/validate.ts';
import { invalid } from '../../util/errors.ts';
import { isSecretField } from '../../util/redact.ts';
import { method } from './request.ts';

const MOST_REQUESTS = 1000;
const HEAVIEST = 1000;

const value = z.union([z.string(), z.number(), z.boolean()], 'expected text, a number or a list');
// YAML reads 1.10 as 1.1, so a number with a point is not taken for text.
const headerValue = z.union([z.string(), z.int(), z.boolean()], 'expected text; put it in quotes');

/** A number has lost its spelling by now: `12.50` is 12.5, and `12.0` is 12. */
function secretsAreText(given: Record<string, unknown>, context: z.RefinementCtx): void {
  for (const [name, value] of Object.entries(given)) {
    if (isSecretField(name) && [value].flat().some((one) => typeof one === 'number')) {
      context.addIssue({ code: 'custom', path: [name], message: 'is a secret; put it in quotes' });
    }
  }
}

const headers = z
  .record(z.string(), headerValue)
  .superRefine(secretsAreText)
  .pipe(z.record(z.string(), headerValue.transform(String)));
const path = z.string().startsWith('/', 'expected a path that begins with /, without a host');

/** `data.items[0].id`, `$.data.items.0.id` and `data.items.0.id` are the same path. */
const jsonPath = z
  .string()
  .transform((text) => text.replace(/\[(\d+)\]/g, '.$1').replace(/^\$?\./, ''))
  .pipe(z.string().regex(/^[^.[\]*]+(\.[^.[\]*]+)*$/, 'expected a path such as data.items.0.id'));

const captureSource = z
  .strictObject({
    json: jsonPath.optional(),
    header: z.string().min(1).optional(),
    after: z.string().min(1).optional(),
    before: z.string().min(1).optional(),
  })
  .refine(({ json, header }) => !(json && header), 'give json or header, not both')
  .refine((source) => Object.keys(source).length > 0, 'give json, header, after or before');
const capture = z.preprocess(
  (source) => (typeof source === 'string' ? { json: source } : source),
  anySpelling(captureSource),
);

const request = z.strictObject({
  name: z.string().optional(),
  weight: z.int().min(1).max(HEAVIEST).default(1),
  method: z.string().toUpperCase().pipe(method).optional(),
  path,
  headers: headers.optional(),
  body: z.unknown().optional(),
  capture: z.record(z.string(), capture).optional(),
});

const scenario = z.strictObject({
  base_path: path.optional(),
  headers: headers.optional(),
  variables: z
    .record(z.string(), z.union([value, z.array(value).min(1)]))
    .superRefine(secretsAreText)
    .optional(),
  csv: z.string().min(1).optional(),
  requests: z.array(anySpelling(request)).min(1).max(MOST_REQUESTS),
});

export type Value = z.output<typeof value>;
export type Capture = z.output<typeof capture>;
export type Scenario = z.output<typeof scenario>;
export type ScenarioRequest = z.output<typeof request>;

export function checkScenario(document: unknown, source: string): Scenario {
  const parsed = anySpelling(scenario).safeParse(document, {
    error: (issue) => (issue.input === undefined ? 'is required' : undefined),
  });
  if (parsed.success) return parsed.data;
  throw invalid(
    `${source}: ${describeIssues(parsed.error)}.`,
    'A scenario has `requests`, each with a path and optionally weight, method, headers, body and capture. It may have variables, csv, headers and base_path.',
  );
}

export async function readScenario(text: string, source: string, settings: Settings) {
  return checkScenario(await parseDocument(text, source, settings), source);
}
