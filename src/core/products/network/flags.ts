// The flags that many resources share.
import * as z from 'zod';
import { flag } from '../../resources/edits.ts';

export const text = (description: string) => z.string().trim().min(1).describe(description);
export const textList = (description: string) => z.array(z.string().trim()).describe(description);
export const whole = (description: string) => z.int().describe(description);
export const yesNo = (description: string) => z.boolean().describe(description);

export const name = flag(text('Its name'), 'name');
export const enabled = flag(yesNo('Turn it on or off'), 'enabled');
export const description = flag(z.string().describe('A note on what it is for'), 'description');
