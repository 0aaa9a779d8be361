import * as z from 'zod';
import type { ApiRules } from '../../../resources/dialect.ts';
import { flag } from '../../../resources/edits.ts';
import { networkShapes, olderReleases } from '../schemas.generated.ts';

export const shapes = networkShapes;
export const apiRules: ApiRules = { olderReleases };

export const text = (description: string) => z.string().trim().min(1).describe(description);
export const texts = (description: string) => z.array(z.string().trim()).describe(description);
export const whole = (description: string) => z.int().describe(description);
export const yesNo = (description: string) => z.boolean().describe(description);

export const name = flag(text('Its name'), 'name');
export const enabled = flag(yesNo('Turn it on or off'), 'enabled');
export const description = flag(z.string().describe('A note on what it is for'), 'description');

export const COMES_BACK_LAST =
  'It comes back with a new id, and where a new one goes in the order. Move it if that matters.';
