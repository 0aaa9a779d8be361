// What a guest may use, as a voucher and an authorisation both state it.
import * as z from 'zod';
import { duration, withoutBlanks } from '../../../util/values.ts';

const MOST_MINUTES = 1_000_000;

export const timeLimit = (description: string) =>
  duration
    .refine(
      (seconds) => seconds % 60 === 0 && seconds <= MOST_MINUTES * 60,
      'expected whole minutes, such as 90m, 8h or 7d, up to 694d',
    )
    .optional()
    .meta({ ...duration.meta(), description });

const rate = (description: string) => z.int().min(2).max(100_000).optional().describe(description);

export const limitInputs = {
  data_mb: z.int().min(1).max(1_048_576).optional().describe('The most data, in megabytes'),
  download_kbps: rate('The fastest download, in kilobits a second'),
  upload_kbps: rate('The fastest upload, in kilobits a second'),
};

type Given = z.output<z.ZodObject<typeof limitInputs>> & { duration_seconds?: number | undefined };

export const limitsOf = ({ duration_seconds, data_mb, download_kbps, upload_kbps }: Given) =>
  withoutBlanks({
    timeLimitMinutes: duration_seconds && duration_seconds / 60,
    dataUsageLimitMBytes: data_mb,
    rxRateLimitKbps: download_kbps,
    txRateLimitKbps: upload_kbps,
  });

/** All but the time, which each classic command names differently. */
export const classicLimits = (limits: ReturnType<typeof limitsOf>) =>
  withoutBlanks({
    bytes: limits.dataUsageLimitMBytes,
    down: limits.rxRateLimitKbps,
    up: limits.txRateLimitKbps,
  });
