import * as z from 'zod';

export const historyInput = {
  history_days: z
    .int()
    .min(-1)
    .default(0)
    .describe('Days of statistics to include: 0 for settings alone, -1 for all'),
};
