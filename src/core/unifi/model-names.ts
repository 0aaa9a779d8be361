// The classic API gives a model's code, and the official APIs its name.
import { END_OF_LIFE_MODELS, SUPPORTED_MODELS } from './model-table.ts';

/** `U6-Pro`, `U6 Pro` and `U6PRO` are one model, as the three APIs spell it. */
export const modelKey = (model: string) => model.toUpperCase().replace(/[\s_-]/g, '');

const NAMES = new Map(
  Object.entries({ ...SUPPORTED_MODELS, ...END_OF_LIFE_MODELS }).flatMap(([name, codes]) =>
    codes.map((code) => [code, name]),
  ),
);

const END_OF_LIFE = new Map([
  ...Object.keys(SUPPORTED_MODELS).map((name) => [modelKey(name), false] as const),
  ...Object.keys(END_OF_LIFE_MODELS).map((name) => [modelKey(name), true] as const),
]);

/** A name, or a code that is not in the table, is returned as it is. */
export function modelName(model: string): string {
  return NAMES.get(model) ?? model;
}

/**
 * Either the table or the controller's own `endOfLife` can say so, since either may be the older.
 * Null where neither knows the model.
 */
export function isEndOfLife(device: { model: string | null; endOfLife?: unknown }): boolean | null {
  const listed = END_OF_LIFE.get(modelKey(modelName(device.model ?? '')));
  return typeof device.endOfLife === 'boolean'
    ? device.endOfLife || listed === true
    : (listed ?? null);
}
