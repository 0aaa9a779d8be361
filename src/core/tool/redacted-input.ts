// A result that was edited and given back would overwrite each secret with the redaction marker.
import { invalid } from '../util/errors.ts';
import { REDACTED } from '../util/redact.ts';
import type { JsonObject } from '../util/values.ts';
import type { ToolEntry } from './entry.ts';

const SPELLINGS = [REDACTED, encodeURIComponent(REDACTED)];

/** Refuses a change whose arguments hold the marker. */
export function refuseRedacted({ server, inputSchema }: ToolEntry, given: JsonObject): void {
  // A resource's editor keeps the stored secret where it can, and itself refuses the rest.
  const edits = !server && 'set' in inputSchema.properties;
  // A load test's baseline is an earlier result, which is compared and never sent.
  const exempt = server ? [] : ['baseline', ...(edits ? ['set', 'input'] : [])];
  for (const [name, value] of Object.entries(given)) {
    const text = JSON.stringify(value ?? null);
    if (exempt.includes(name) || !SPELLINGS.some((marker) => text.includes(marker))) continue;
    throw invalid(
      `${name} holds ${REDACTED} in place of a secret, so nothing was sent.`,
      'Give the secret itself, leave that part out, or read the original with --show-secrets.',
    );
  }
}
