import { pastMoment } from '../../util/values.ts';

/** The start of a period that ends now. `usual` is its default, such as `24h`. */
export const sinceInput = (usual: string) =>
  pastMoment
    .refine((since) => since.getTime() <= Date.now(), 'expected a time in the past')
    .prefault(usual)
    .describe('From this time: 2h, 7d or an ISO time');
