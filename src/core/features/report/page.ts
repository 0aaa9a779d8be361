// One page that needs nothing else: nothing is fetched, and no script is allowed.
import { counted } from '../../util/counted.ts';
import { formatPercent } from '../../util/durations.ts';
import { countStates } from '../monitoring/health/read.ts';
import {
  availabilityPercent,
  monitoredPercent,
  sumOf,
} from '../monitoring/history/availability.ts';
import type { Branding } from './branding.ts';
import { changesSection, changesTile } from './changes-section.ts';
import { allDevices, firmwareSection, offlineSection } from './devices.ts';
import { driftSection, driftTile } from './drift-section.ts';
import { findingsSection, findingsTile } from './findings-section.ts';
import type { Report } from './gather.ts';
import { html, tile } from './html.ts';
import { availabilitySection, healthSection, outageSection, wanSection } from './sections.ts';
import { STYLE } from './style.ts';
import { lengthOf } from './wording.ts';

export function renderPage(report: Report, title: string, { provider, logo }: Branding): string {
  const { calendar, sites, reviews } = report;
  const { period, longDate } = calendar;
  const dates = `${longDate(period.since)} to ${longDate(period.until - 1)}`;
  return html`<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta
          http-equiv="Content-Security-Policy"
          content="default-src 'none'; style-src 'unsafe-inline'; img-src data:"
        />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title}: network report, ${dates}</title>
        ${STYLE}
      </head>
      <body>
        <main>
          <header>
            <div>
              <p class="kind">Network report</p>
              <h1>${title}</h1>
              <p>${dates} · ${counted(sites.length, 'site')}</p>
            </div>
            <div class="provider">
              ${logo && html`<img src="${logo}" alt="Logo" />`}${provider && html`<p>Prepared by <b>${provider}</b></p>`}
            </div>
          </header>
          ${headlines(report)}
          ${[healthSection, availabilitySection, outageSection, wanSection, offlineSection, firmwareSection].map((section) => section(report))}
          ${reviews.map((review) => findingsSection(review, report))}${driftSection(report)}${changesSection(report, provider)}
          <footer>
            <p>
              A site is <b>down</b> when its gateway or console is offline or does not answer, and
              <b>degraded</b> when a device or an internet line is down. <b>Availability</b> is the
              share of the monitored time in which it was not down. Time that was not monitored
              counts neither for nor against it.
            </p>
            <p>
              Health, offline devices and firmware are ${asOf(report)}.
              ${(reviews.length > 0 || report.drift) && 'Findings and configuration are as they were when it was made, and not over the whole period.'}
              Times are in ${calendar.zoneName}, unless marked otherwise.
            </p>
          </footer>
        </main>
      </body>
    </html>`.markup;
}

function asOf({ madeAt, age, calendar }: Report): string {
  const made = `${calendar.dateAndTime(madeAt)}, when this report was made`;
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
  return html`<dl class="tiles">
    ${tile('Availability', formatPercent(availabilityPercent(time)), `${formatPercent(monitoredPercent(time)) ?? ''} of the time monitored`)}
    ${tile('Outages', outages.length, outages.length > 0 ? `${lengthOf(time.down)} in all` : 'None seen')}
    ${tile('Sites healthy now', `${counts.ok} of ${sites.length}`, trouble.join(', ') || 'None down or degraded')}
    ${tile('Firmware updates', devices.length > 0 ? updatable : null, `Among ${counted(devices.length, 'device')}`)}
    ${report.reviews.map(findingsTile)}${driftTile(report)}${changesTile(report)}
  </dl>`;
}
