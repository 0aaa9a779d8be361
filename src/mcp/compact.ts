// Which fields of a result a model is given.
import type { Outcome } from '../core/tool/caller.ts';
import { findEntry } from '../core/tool/catalogue.ts';
import { hasCode } from '../core/util/errors.ts';
import { rowsOf, selectFields, valueAt } from '../core/util/fields.ts';
import { isObject, type JsonObject } from '../core/util/values.ts';
import { bytesOf } from './pages.ts';

const PLACE = ['controller', 'console', 'site', 'qualified_name'];
/** Where a row is from, and what a write did, are never bulk. */
const ALWAYS_USEFUL = [...PLACE, 'site_id', 'changed', 'verification', 'warnings'];

/** About 1,500 tokens, which names some sixty sites. */
const GLANCE_BYTES = 5500;
const GLANCE_FIELDS = [...PLACE, 'health', 'reason', 'muted', 'stale'];

export interface Compacted {
  result: JsonObject;
  /** A size for the first page that is below the usual limit. */
  budget?: number;
}

export function compact({ tool, result, previewed }: Outcome, asked?: string[]): Compacted {
  if (previewed || asked?.includes('*')) return { result };
  if (tool.name === 'fleet_fanout') return { result: compactEach(result, asked) };
  if (tool.name === 'fleet_health' && !asked && bytesOf(result) > GLANCE_BYTES) {
    return { result: atAGlance(result), budget: GLANCE_BYTES };
  }
  if (!asked) {
    // The controllers that did not answer would otherwise outweigh the one row that matters.
    // Findings come worst first, so their first page answers the question too.
    const budget = tool.name === 'fleet_find' || 'unchecked' in result ? GLANCE_BYTES : undefined;
    return { result: tool.fields ? useful(result, tool.fields) : result, budget };
  }
  try {
    const { warnings } = result;
    const selected = selectFields(result, asked) as JsonObject;
    return { result: tool.mutates && warnings ? { ...selected, warnings } : selected };
  } catch (error) {
    // The change was made, and an error would invite the caller to make it again.
    if (tool.mutates && hasCode(error, 'invalid_input')) return { result };
    throw error;
  }
}

/** Unlike fields that were asked for, these may be absent. */
function useful(result: JsonObject, fields: string[]): JsonObject {
  const rows = rowsOf(result) ?? [result];
  const present = (field: string) => rows.some((row) => valueAt(row, field) !== undefined);
  if (!fields.some(present)) return result;
  return selectFields(result, [...ALWAYS_USEFUL, ...fields].filter(present)) as JsonObject;
}

/** A fan-out holds another tool's results, one for each controller. */
function compactEach(result: JsonObject, asked: string[] | undefined): JsonObject {
  const fields = asked ?? findEntry(String(result.tool))?.fields;
  if (!fields || !isObject(result.results)) return result;
  const compacted = Object.entries(result.results).map(([name, answer]) =>
    isObject(answer) && isObject(answer.data)
      ? ([name, { ...answer, data: useful(answer.data, fields) }] as const)
      : ([name, answer] as const),
  );
  return { ...result, results: Object.fromEntries(compacted) };
}

/** A large fleet's health, as one line for each site. */
function atAGlance(result: JsonObject): JsonObject {
  const { data, ...totals } = result;
  const brief = (row: JsonObject) =>
    Object.fromEntries(
      GLANCE_FIELDS.filter((field) => row[field]).map((field) => [field, row[field]]),
    );
  return {
    ...totals,
    note: 'Rows are brief. Pass fields, or one controller, for details.',
    data: rowsOf(result)?.map(brief),
  };
}
