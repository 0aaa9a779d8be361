// Search results, cut to what a model needs in order to make the call.
import { summaryOf } from '../../../tool/catalogue.ts';
import type { ControlName } from '../../../tool/entry.ts';
import { type PropertySchema, type ToolEntry } from '../../../tool/entry.ts';

/** Leaves room for the list's own fields within 4,000 bytes. */
const BUDGET_BYTES = 3950;
const LONGEST_SUMMARY = 240;
const LONGEST_NOTE = 100;
/** The best few have their arguments explained, if there is room. */
const EXPLAINED = 3;
/** Every tool would repeat these, and `describe_tool` has them. */
const OMITTED: (ControlName | undefined)[] = [
  'timeout_seconds',
  'deadline_seconds',
  'show_secrets',
  'controllers',
  'sites',
  'label_in',
  'label_not',
  'exclude',
  'rollout',
];

export interface Hit {
  name: string;
  tier: ToolEntry['tier'];
  /** Whether it changes anything, which the tier alone does not say. */
  mutates: boolean;
  description: string;
  command?: string;
  /** Absent only where it would not fit; `describe_tool` then gives it. */
  input_schema?: { properties: Record<string, PropertySchema>; required?: string[] };
}

interface HitOptions {
  /** Whether to give each tool's command. */
  commands: boolean;
  /** What the rest of the result takes. */
  reservedBytes: number;
}

/** As many of the ranked tools as fit, each in as much detail as fits. */
export function hitsOf(ranked: ToolEntry[], { commands, reservedBytes }: HitOptions): Hit[] {
  const hits: Hit[] = [];
  let room = BUDGET_BYTES - reservedBytes;
  for (const [place, tool] of ranked.entries()) {
    const { name, tier, mutates, command } = tool;
    const description = summaryOf(tool).slice(0, LONGEST_SUMMARY);
    const bare = { name, tier, mutates, description, ...(commands && command && { command }) };
    const terse = { ...bare, input_schema: schemaOf(tool, false) };
    const explained = { ...bare, input_schema: schemaOf(tool, true) };
    const leading = place < EXPLAINED;
    // The top hit is the one that gets called. A runner-up's wordy schema must not crowd out the next.
    const mayExplain = place === 0 || (leading && sizeOf(explained) <= room / 2);
    const forms = [...(mayExplain ? [explained] : []), terse, ...(leading ? [bare] : [])];
    const hit = forms.find((form) => sizeOf(form) <= room);
    if (!hit) break;
    hits.push(hit);
    room -= sizeOf(hit);
  }
  return hits;
}

function sizeOf(hit: Hit): number {
  return Buffer.byteLength(JSON.stringify(hit)) + 1;
}

function schemaOf({ inputSchema, controls }: ToolEntry, explained: boolean) {
  const properties = Object.entries(inputSchema.properties)
    .filter(([name]) => !OMITTED.includes(controls[name]))
    .map(([name, schema]) => [name, outline(schema, explained && !controls[name])] as const);
  const { required } = inputSchema;
  return { properties: Object.fromEntries(properties), ...(required && { required }) };
}

function outline(schema: PropertySchema, explained: boolean): PropertySchema {
  const { type, enum: choices, items, description } = schema;
  return {
    ...(type && { type }),
    ...(choices && { enum: choices }),
    ...(items && { items: outline(items, false) }),
    ...(explained && description && { description: description.slice(0, LONGEST_NOTE) }),
  };
}
