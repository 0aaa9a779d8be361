// The results of a gateway's speed tests.
import type { SiteContext } from '../../../tool/context.ts';
import { unlessAbsent } from '../../../unifi/absent-path.ts';
import { classicV2Path } from '../../../unifi/api-router.ts';
import {
  epochMillisTime,
  epochTime,
  number,
  object,
  rounded,
  text,
} from '../../../unifi/decode/fields.ts';
import { siteRows } from '../site.ts';

export interface SpeedTest {
  /** `WAN`, `WAN2` and so on. An older controller does not say. */
  wan: string | null;
  time: string;
  download_mbps: number | null;
  upload_mbps: number | null;
  latency_ms: number | null;
}

/** Newest first. An older controller has only the latest, in its gateway's row. */
export async function readSpeedTests(context: SiteContext): Promise<SpeedTest[]> {
  const path = `${classicV2Path(context.site)}/speedtest`;
  const listed = await unlessAbsent(context.api.classic.rows({ path }));
  const tests = listed?.length
    ? listed.map((row) => ({
        wan: text(row.wan_networkgroup),
        time: epochMillisTime(row.time),
        ...figures(row.download_mbps, row.upload_mbps, row.latency_ms),
      }))
    : (await siteRows(context, '/stat/device')).map((device) => {
        const { rundate, xput_download, xput_upload, latency } = object(device['speedtest-status']);
        return {
          wan: null,
          time: epochTime(rundate),
          ...figures(xput_download, xput_upload, latency),
        };
      });
  return tests
    .filter((test): test is SpeedTest => test.time !== null)
    .sort((one, other) => other.time.localeCompare(one.time));
}

/** A test that failed, or has not finished, reports zeros. */
function figures(download: unknown, upload: unknown, latency: unknown) {
  const measured = (value: unknown) => (number(value) ? rounded(number(value)) : null);
  return {
    download_mbps: measured(download),
    upload_mbps: measured(upload),
    latency_ms: measured(latency),
  };
}
