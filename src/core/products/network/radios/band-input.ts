import * as z from 'zod';

/** A model may well send the band as a number. */
export const bandInput = z
  .preprocess((band) => (typeof band === 'number' ? String(band) : band), z.enum(['2.4', '5', '6']))
  .describe('Only this band, in GHz');
