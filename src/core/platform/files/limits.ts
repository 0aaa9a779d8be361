import { UnifiError } from '../../util/errors.ts';
import { MAX_INPUT_BYTES, MAX_INPUT_DEPTH } from '../settings/limits.ts';
import type { Settings } from '../settings/settings.ts';

export function checkSize(bytes: number, source: string, settings: Settings): void {
  const limit = settings.get(MAX_INPUT_BYTES);
  if (bytes <= limit) return;
  const megabytes = Number((limit / 1024 / 1024).toPrecision(4));
  throw new UnifiError('limit_exceeded', `${source} is larger than the limit of ${megabytes} MB.`, {
    hint: `Split it, or raise ${MAX_INPUT_BYTES.name}.`,
  });
}

/** Goes level by level, so that neither deep nesting nor a cycle can exhaust the stack. */
export function checkDepth(value: unknown, source: string, settings: Settings): void {
  const limit = settings.get(MAX_INPUT_DEPTH);
  let level = new Set([value].filter(isContainer));
  for (let depth = 1; level.size > 0; depth++) {
    if (depth > limit) throw tooDeep(source, settings);
    const next = new Set<object>();
    for (const parent of level) {
      for (const child of Object.values(parent)) if (isContainer(child)) next.add(child);
    }
    level = next;
  }
}

export function tooDeep(source: string, settings: Settings): UnifiError {
  const limit = settings.get(MAX_INPUT_DEPTH);
  return new UnifiError(
    'limit_exceeded',
    `${source} is nested deeper than the limit of ${limit} levels.`,
    { hint: `Flatten it, or raise ${MAX_INPUT_DEPTH.name}.` },
  );
}

function isContainer(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}
