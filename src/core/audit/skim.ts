// Reads the fields that verification compares without parsing the whole record, which would be a
// quarter of its time.
import type { AuditResult } from './event.ts';
import { parseLine } from './line.ts';
import type { AuditRecord } from './record.ts';

/** How `recordOf` starts any record but a system event, whose details verification needs too. */
const START =
  /^\{"v":1,"seq":(\d+),"prev_hash":"(\w+)","timestamp":"([\w:.-]+)","call_id":"([\w-]+)",(?:"parent_id":"[\w-]+",)?"event_type":"(?:tool_call|admin|denied)",/;
const RESULT = '"result":"';

/**
 * Only for a line whose signature has been checked, since that is what proves it to be JSON as we
 * write it. Any line that is laid out otherwise is parsed.
 */
export function skimSigned(line: string): Partial<AuditRecord> | undefined {
  const [start, seq, prev_hash = '', timestamp = '', call_id = ''] = START.exec(line) ?? [];
  const field = start === undefined ? -1 : line.indexOf(RESULT, start.length);
  const value = field + RESULT.length;
  // Parameters and details can have a field of the same name.
  if (field === -1 || line.includes(RESULT, value)) return parseLine(line);
  const result = line.slice(value, line.indexOf('"', value)) as AuditResult;
  return { seq: Number(seq), prev_hash, timestamp, call_id, result };
}
