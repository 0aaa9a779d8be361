// The sections that come from health and its history.
import { counted } from '../../util/counted.ts';
import { formatPercent } from '../../util/durations.ts';
import type { SiteHealth } from '../monitoring/health/read.ts';
import { availabilityPercent, monitoredPercent } from '../monitoring/history/availability.ts';
import { allOutages } from '../monitoring/history/read.ts';
import { summariseWan } from '../monitoring/history/wan.ts';
import { availabilityStrip, wanChart } from './charts.ts';
import { MOST_CHARTS, type Report } from './gather.ts';
import { html, table } from './html.ts';
import { explain, lengthOf, STATE_NAMES } from './wording.ts';

const key = (entries: Record<string, string>) =>
  html`<p class="key">
    ${Object.entries(entries).map(([kind, words]) => html`<span><i class="${kind}"></i>${words}</span>`)}
  </p>`;

export function healthSection({ sites, madeAt, nameOf }: Report) {
  const lasted = ({ finding, since }: SiteHealth) =>
    finding.health === 'ok' || since === null || madeAt - since < 60_000
      ? null
      : lengthOf(madeAt - since);
  return html`<section id="health">
    <h2>Health now</h2>
    ${table(sites, 'There are no sites.', [
      { title: 'Site', cell: ({ target }) => nameOf(target), class: 'name' },
      {
        title: 'State',
        cell: ({ finding: { health } }) =>
          html`<span class="badge ${health}">${STATE_NAMES[health]}</span>`,
        class: 'brief',
      },
      { title: 'For', cell: lasted, class: 'brief' },
      { title: 'Detail', cell: detailOf },
      {
        title: 'Devices online',
        cell: ({ finding: { devices_online, devices_total } }) =>
          devices_online === null ? null : `${devices_online} of ${devices_total ?? '?'}`,
        class: 'number',
      },
      { title: 'Clients', cell: ({ finding }) => finding.clients, class: 'number' },
    ])}
  </section>`;
}

function detailOf({ finding, muted, stale, ageSeconds }: SiteHealth) {
  const notes = [
    stale && ageSeconds !== null && `Last seen ${lengthOf(ageSeconds * 1000)} ago`,
    muted && finding.health !== 'ok' && 'Acknowledged',
  ].filter(Boolean);
  return [explain(finding), notes.map((note) => html`<small>${note}</small>`)];
}

export function availabilitySection({ histories, calendar, nameOf }: Report) {
  const days = calendar.daysPerBar;
  return html`<section id="availability">
    <h2>Availability</h2>
    ${key({ ok: 'Healthy', degraded: 'Degraded at some point', down: 'Had an outage', unknown: 'Not monitored' })}
    ${table(histories, 'There are no sites.', [
      { title: 'Site', cell: ({ target }) => nameOf(target), class: 'name' },
      {
        title: days === 1 ? 'Day by day' : `Every ${days} days`,
        cell: ({ spans }) => availabilityStrip(spans, calendar),
        class: 'wide',
      },
      {
        title: 'Available',
        cell: ({ time }) => formatPercent(availabilityPercent(time)),
        class: 'number',
      },
      {
        title: 'Downtime',
        cell: ({ time }) => (time.down ? lengthOf(time.down) : null),
        class: 'number',
      },
      {
        title: 'Monitored',
        cell: ({ time }) => formatPercent(monitoredPercent(time)),
        class: 'number',
      },
    ])}
  </section>`;
}

export function outageSection({ histories, calendar, nameOf }: Report) {
  return html`<section id="outages">
    <h2>Outages</h2>
    ${table(allOutages(histories), 'No outage was seen in this period.', [
      { title: 'Site', cell: ({ target }) => nameOf(target), class: 'name' },
      {
        title: 'Started',
        cell: (outage) => calendar.dateAndTime(outage.startedAt),
        class: 'brief',
      },
      {
        title: 'Lasted',
        cell: ({ milliseconds, ongoing }) => [
          lengthOf(milliseconds),
          ongoing && html` <span class="badge down">Ongoing</span>`,
        ],
        class: 'brief',
      },
      { title: 'What was seen', cell: explain },
    ])}
  </section>`;
}

export function wanSection({ wan, calendar, sites, nameOf }: Report) {
  const cards = wan.map(({ target, days }) => {
    const { isp, latency, backupShare, downShare } = summariseWan(days);
    const share = (part: number) => `${Math.max(0.1, Math.round(part * 1000) / 10)}% of checks`;
    const facts = [
      latency
        ? `${Math.round(latency.mean)} ms on average, ${Math.round(latency.peak)} ms at worst`
        : 'No latency reported',
      backupShare > 0 && `on backup in ${share(backupShare)}`,
      downShare > 0 && `no internet in ${share(downShare)}`,
    ];
    return html`<figure>
      <figcaption><b>${nameOf(target)}</b><span>${isp}</span></figcaption>
      ${wanChart(days, calendar)}
      <p>${facts.filter(Boolean).join('; ')}</p>
    </figure>`;
  });
  const legend = key({
    mean: 'Average latency',
    peak: 'Peak latency',
    ok: 'Connected',
    degraded: 'On the backup line',
    down: 'No internet',
  });
  const cut = wan.length === MOST_CHARTS && sites.length > MOST_CHARTS;
  return html`<section id="wan">
    <h2>Internet connections</h2>
    ${
      cards.length === 0
        ? html`<p class="empty">Nothing was measured in this period.</p>`
        : html`${legend}
            <div class="cards">${cards}</div>`
    }
    ${cut && html`<p class="note">Only the ${counted(MOST_CHARTS, 'least available site')} are charted.</p>`}
  </section>`;
}
