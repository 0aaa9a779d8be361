// One page that needs nothing else: no script, font or image is fetched, and none is allowed.
import { counted } from '../../../util/counted.ts';
import { formatPercent } from '../../../util/durations.ts';
import { countStates } from '../health/read.ts';
import { availabilityPercent, monitoredPercent, sumOf } from '../history/availability.ts';
import { allDevices, firmwareSection, offlineSection } from './devices.ts';
import type { Report } from './gather.ts';
import { html } from './html.ts';
import { availabilitySection, healthSection, outageSection, wanSection } from './sections.ts';
import { STYLE } from './style.ts';
import { dateAndTime, lengthOf, longDate } from './wording.ts';

export function renderPage(report: Report, title: string): string {
  const { period, sites } = report;
  const dates = `${longDate(period.since)} to ${longDate(period.until - 1)}`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'"
        />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}: network report, ${dates}</title>
        ${STYLE}
      </head>
      <body>
        <main>
          <header>
            <p class="kind">Network report</p>
            <h1>${title}</h1>
            <p>${dates} · ${counted(sites.length, 'site')}</p>
          </header>
          ${headlines(report)}
          ${[healthSection, availabilitySection, outageSection, wanSection, offlineSection, firmwareSection].map((section) => section(report))}
          <footer>
            <p>
              A site is <b>down</b> when its gateway or console is offline or does not answer, and
              <b>degraded</b> when a device or an internet line is down. <b>Availability</b> is the
              share of the monitored time in which it was not down. Time that was not monitored
              counts neither for nor against it.
            </p>
            <p>Health, offline devices and firmware are ${asOf(report)}. All times are UTC.</p>
          </footer>
        </main>
      </body>
    </html>`.markup;
}

function asOf({ madeAt, age }: Report): string {
  const made = `${dateAndTime(madeAt)}, when this report was made`;
  if (!age) return `as of ${made}`;
  const oldest = age.age_seconds === null ? '' : `up to ${lengthOf(age.age_seconds * 1000)} `;
  return `from snapshots taken ${oldest}before ${made}`;
}

function headlines(report: Report) {
  const { histories, sites } = report;
  const time = sumOf(histories.map((history) => history.time));
  const outages = histories.flatMap((history) => history.outages);
  const counts = countStates(sites);
  const trouble = (['down', 'degraded', 'unknown'] as const)
    .filter((state) => counts[state] > 0)
    .map((state) => `${counts[state]} ${state}`);
  const stale = sites.filter((site) => site.stale && site.finding.health !== 'unknown').length;
  if (stale > 0) trouble.push(`${stale} as last seen`);
  const devices = allDevices(report);
  const updatable = devices.filter((device) => device.upgradable).length;
  const tile = (name: string, figure: string | number | null, note: string) =>
    html`<div>
      <dt>${name}</dt>
      <dd>${figure ?? '–'}</dd>
      <dd class="note">${note}</dd>
    </div>`;
  return html`<dl class="tiles">
    ${tile('Availability', formatPercent(availabilityPercent(time)), `${formatPercent(monitoredPercent(time)) ?? ''} of the time monitored`)}
    ${tile('Outages', outages.length, outages.length > 0 ? `${lengthOf(time.down)} in all` : 'None seen')}
    ${tile('Sites healthy now', `${counts.ok} of ${sites.length}`, trouble.join(', ') || 'No faults')}
    ${tile('Firmware updates', devices.length > 0 ? updatable : null, `Among ${counted(devices.length, 'device')}`)}
  </dl>`;
}
