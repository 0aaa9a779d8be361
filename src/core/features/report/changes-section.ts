// The period's changes: ours from the audit log, and other people's from the configuration history.
import type { FieldChange } from '../../tool/diff.ts';
import { groupBy } from '../../util/lists.ts';
import { DAY_MS } from '../../util/time.ts';
import type { Report } from './gather.ts';
import { html, table, tile } from './html.ts';
import { capitalised, fieldInWords, objectInWords, siteNote, valueInWords } from './wording.ts';

const MOST_FIELDS = 6;
/** An id means nothing to a reader. */
const HOLDS_IDS = /(_id|Id)s?$/;

type ConfigHistory = Report['configHistories'][number];

function ours({ ourChanges }: Report) {
  return ourChanges.map(({ at, target, summary, diff, isCertain }) => {
    // Every field of a new or a deleted object would be noise.
    const isUpdate = !/^(Create|Delete) /.test(summary);
    const note = !isCertain && 'It is not known whether this took effect';
    return { at, target, summary, fields: isUpdate ? diff : [], note, author: null };
  });
}

/** One row for each object and snapshot, however many of its fields changed. */
function others({ configHistories, sections, calendar }: Report) {
  // Ports and radios come and go with their device, whoever moved that.
  const embedded = sections.filter(({ resource }) => resource.embedded).map(({ name }) => name);
  return configHistories.flatMap(({ target, changes }) => {
    const theirs = changes.filter(
      ({ origin, section, field }) =>
        origin === 'elsewhere' && (field !== null || !embedded.includes(section)),
    );
    const objects = groupBy(theirs, ({ seenAt, section, name }) =>
      JSON.stringify([seenAt, section, name]),
    );
    return [...objects.values()].flatMap((same) =>
      same.slice(0, 1).map((first) => {
        const { seenAt, unchangedAt, field, to, admin } = first;
        const verb = field !== null ? 'Update' : to === 'absent' ? 'Delete' : 'Create';
        return {
          at: seenAt,
          target,
          summary: `${verb} ${objectInWords(sections, first)}`,
          fields: same.flatMap(({ field, from, to }) =>
            field === null ? [] : { field, from, to },
          ),
          note:
            seenAt - unchangedAt > DAY_MS &&
            `Made at some time after ${calendar.dateAndTime(unchangedAt)}`,
          author: admin ?? 'Someone else',
        };
      }),
    );
  });
}

function isFullyTracked(
  { watchedSince, watchedUntil, unreadable }: ConfigHistory,
  { calendar: { period } }: Report,
) {
  return (
    (watchedSince ?? Infinity) <= period.since &&
    (watchedUntil ?? 0) >= period.until - DAY_MS &&
    unreadable === 0
  );
}

export function changesTile(report: Report) {
  const elsewhere = others(report).length;
  const isTracked = report.configHistories.every((history) => isFullyTracked(history, report));
  const note =
    elsewhere > 0
      ? `${elsewhere} made on the controller`
      : isTracked
        ? 'None made by others'
        : 'The record is incomplete';
  return tile('Changes recorded', report.ourChanges.length + elsewhere, note);
}

export function changesSection(report: Report, provider = 'Your provider') {
  const { calendar, configHistories, auditedSince, nameOf } = report;
  const rows = [...ours(report), ...others(report)].sort((one, other) => other.at - one.at);
  const note = (words: string, applies: (history: ConfigHistory) => boolean) =>
    siteNote(
      words,
      configHistories.filter(applies).map(({ target }) => nameOf(target)),
    );
  const direct = 'Changes made directly on the controller were';
  return html`<section id="changes">
    <h2>Changes</h2>
    ${table(rows, 'No change was recorded in this period.', [
      { title: 'When', cell: ({ at }) => calendar.dateAndTime(at), class: 'brief' },
      { title: 'Site', cell: ({ target }) => nameOf(target), class: 'name' },
      {
        title: 'Change',
        cell: ({ summary, fields, note }) => [
          summary,
          [...linesOf(fields), note].map((line) => line && html`<small>${line}</small>`),
        ],
        class: 'half',
      },
      {
        title: 'Made by',
        cell: ({ author }) =>
          author === null ? provider : html`${author}<small>On the controller</small>`,
      },
    ])}
    ${note(`${direct} not tracked at`, ({ watchedSince }) => watchedSince === null)}
    ${note(`${direct} tracked for only part of the period at`, (history) => history.watchedSince !== null && !isFullyTracked(history, report))}
    ${auditedSince > calendar.period.since && html`<p class="note">Records of our changes before ${calendar.dateAndTime(auditedSince)} have been archived, and are not shown.</p>`}
  </section>`;
}

function linesOf(fields: Partial<FieldChange>[]): string[] {
  const lines = fields.slice(0, MOST_FIELDS).map(({ field = '', from, to }) => {
    const name = capitalised(fieldInWords(field.replace(HOLDS_IDS, '')));
    const [before, after] = [valueInWords(from), valueInWords(to)];
    return HOLDS_IDS.test(field) || before === after
      ? `${name} changed`
      : `${name}: ${before} → ${after}`;
  });
  return fields.length > MOST_FIELDS
    ? [...lines, `And ${fields.length - MOST_FIELDS} more`]
    : lines;
}
