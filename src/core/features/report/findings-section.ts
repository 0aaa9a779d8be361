// A suite of checks: what it found, what was accepted, what was not checked, and each check's result.
import type { AcceptanceRow } from '../../platform/store/tables/acceptances.ts';
import { listed } from '../../util/choose.ts';
import { counted } from '../../util/counted.ts';
import { groupBy } from '../../util/lists.ts';
import { SEVERITIES, type Severity } from '../findings/check.ts';
import type { Report } from './gather.ts';
import { html, table, type TableColumn, tile } from './html.ts';
import type { GapCause, Review } from './reviews.ts';
import { capitalised } from './wording.ts';

const TONES: Record<Severity, string> = { high: 'down', medium: 'degraded', low: 'unknown' };

const CAUSES: Record<GapCause, string> = {
  'not-run': 'This report was made from stored data, without asking the site',
  unreachable: 'The site could not be reached',
  'shared-console': 'This is a setting of a shared controller, outside this report',
  'no-data': 'The controller did not give enough information',
};

const badge = (tone: string, words: string) => html`<span class="badge ${tone}">${words}</span> `;

const wasRun = ({ results }: Review) =>
  results.some(({ clear, findings }) => clear + findings.length > 0);

const bySeverity = ({ open }: Review) =>
  SEVERITIES.flatMap((severity) => {
    const { length } = open.filter((finding) => finding.severity === severity);
    return length > 0 ? `${length} ${severity}` : [];
  });

export function findingsTile(review: Review) {
  const { suite, open, accepted, gaps } = review;
  if (!wasRun(review)) return tile(suite.figure, null, 'Not checked');
  const notes = [
    ...bySeverity(review),
    accepted.length > 0 && `${accepted.length} more accepted`,
    gaps.length > 0 && 'not all checked',
  ];
  return tile(
    suite.figure,
    open.length,
    capitalised(notes.filter(Boolean).join(', ') || 'none found'),
  );
}

export function findingsSection(review: Review, report: Report) {
  const { suite, open, accepted, gaps } = review;
  const columns: TableColumn<Review['open'][number]>[] = [
    {
      title: 'Severity',
      cell: ({ severity }) => badge(TONES[severity], capitalised(severity)),
      class: 'brief',
    },
    { title: 'Site', cell: ({ target }) => report.nameOf(target), class: 'name' },
    {
      title: 'Finding',
      cell: ({ check, subject, detail }) =>
        html`<b>${subject}:</b> ${detail}<small>${check.title}</small>`,
    },
  ];
  const none = !wasRun(review)
    ? 'Nothing could be checked, so nothing is known.'
    : `Nothing${accepted.length > 0 ? ' else' : ''} was found${gaps.length > 0 ? ' by the checks that could be made' : ''}.`;
  const reasons = table(accepted, '', [
    ...columns,
    { title: 'Why it is accepted', cell: (row) => acceptanceNote(row.acceptance, report) },
  ]);
  return html`<section id="${suite.id}">
    <h2>${suite.title}</h2>
    <div class="open">${table(open, none, columns)}</div>
    ${
      accepted.length > 0 &&
      html`<div class="accepted">
        <h3>Known and accepted</h3>
        ${reasons}
      </div>`
    }
    ${
      gaps.length > 0 &&
      html`<div class="gaps">
        <h3>Not checked</h3>
        ${gapTable(review, report)}
      </div>`
    }
    ${
      wasRun(review) &&
      html`<div class="checks">
        <h3>Every check</h3>
        ${checkList(review, report)}
      </div>`
    }
  </section>`;
}

function acceptanceNote(acceptance: AcceptanceRow | undefined, { calendar }: Report) {
  if (!acceptance) return null;
  return html`${acceptance.reason}<small
      >Accepted until ${calendar.longDate(acceptance.expires_at)}</small
    >`;
}

/** One row for the sites that lack the same checks for the same reason. */
function gapTable({ suite, gaps }: Review, report: Report) {
  const atSites = [...groupBy(gaps, ({ target }) => target)].flatMap(([target, ofSite]) =>
    [...groupBy(ofSite, ({ cause, acceptance }) => acceptance ?? cause).values()].flatMap(
      (same) => {
        const titles = same.map(({ check }) => check.title);
        const checks = titles.length === suite.checks.length ? 'Every check' : titles.join('; ');
        return same.slice(0, 1).map((gap) => ({ ...gap, checks, site: report.nameOf(target) }));
      },
    ),
  );
  const rows = [
    ...groupBy(atSites, ({ checks, cause, acceptance }) =>
      JSON.stringify([checks, cause, acceptance]),
    ).values(),
  ].flatMap((same) =>
    same.slice(0, 1).map((row) => ({ ...row, sites: same.map(({ site }) => site) })),
  );
  return table(rows, '', [
    { title: 'Site', cell: ({ sites }) => listed(sites, 20), class: 'name' },
    { title: 'Checks', cell: ({ checks }) => checks },
    {
      title: 'Why',
      cell: ({ cause, acceptance }) => [`${CAUSES[cause]}. `, acceptanceNote(acceptance, report)],
      class: 'half',
    },
  ]);
}

function checkList({ results }: Review, { sites }: Report) {
  const at = (count: number) => (count === sites.length ? '' : ` at ${counted(count, 'site')}`);
  const resultOf = ({ findings, gaps, clear }: Review['results'][number]) => {
    const open = findings.filter(({ acceptance }) => !acceptance);
    const worst = SEVERITIES.find((severity) => open.some((one) => one.severity === severity));
    return [
      worst && badge(TONES[worst], counted(open.length, 'finding')),
      findings.length > open.length &&
        badge('unknown', `${findings.length - open.length} accepted`),
      gaps.length > 0 && badge('unchecked', `Not checked${at(gaps.length)}`),
      clear > 0 && badge('ok', `Nothing found${at(clear)}`),
    ];
  };
  const items = results.map(
    (result) => html`<li>${result.check.title}<span>${resultOf(result)}</span></li>`,
  );
  return html`<ul>
      ${items}
    </ul>
    <p class="note">"Nothing found" includes sites to which a check does not apply.</p>`;
}
