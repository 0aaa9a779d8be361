// The `--section` filter of `config compare`, `history` and `restore`.
import * as z from 'zod';
import { invalid } from '../../util/errors.ts';
import type { ConfigSection } from './sections.ts';

export const sectionInput = z
  .array(z.string().trim().toLowerCase())
  .min(1)
  .optional()
  .describe('Only these sections, such as networks or wifi');

export function chosenSections(all: ConfigSection[], names: string[] | undefined) {
  const unknown = names?.find((name) => !all.some((section) => section.name === name));
  if (unknown === undefined) return all.filter(({ name }) => names?.includes(name) ?? true);
  const known = all.map(({ name }) => name).sort();
  throw invalid(`There is no section named ${unknown}.`, `The sections are ${known.join(', ')}.`);
}
