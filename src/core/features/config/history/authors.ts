// Who made a change: this tool, by its journal, or an admin, by the controller's log.
import { routeKeysAmong } from '../../../fleet/place-key.ts';
import { type JournalContents, openJournal } from '../../../pipeline/index.ts';
import type { JournalRow } from '../../../platform/store/tables/journal.ts';
import { type LogEntry, readLog } from '../../../products/network/logs/system-log.ts';
import { related } from '../../../resources/conform.ts';
import { referenceAt } from '../../../resources/references.ts';
import type { BeforeState } from '../../../resources/reversals.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { holds } from '../../../tool/diff.ts';
import { orElse } from '../../../util/errors.ts';
import { valueAt } from '../../../util/fields.ts';
import type { LiveSite } from '../live.ts';
import type { ConfigSection } from '../sections.ts';
import type { ObservedChange } from './changes.ts';

export interface ChangeAuthor {
  origin: 'ours' | 'elsewhere';
  /** For ours, the call that `undo` and `audit search` know it by. */
  call_id: string | null;
  admin: string | null;
}

type JournaledChange = JournalRow & JournalContents;

/** A change that began this long before a snapshot may have reached the controller after it. */
const IN_FLIGHT_MS = 60_000;

/** Reads the journal and the log from `since` on, and gives a function that explains a change. */
export async function findAuthors(site: LiveSite, since: number) {
  const [ours, logged] = await Promise.all([
    journaled(site.place, since),
    adminActivity(site.place, since),
  ]);
  return async (section: ConfigSection, change: ObservedChange): Promise<ChangeAuthor> => {
    const call = ours.find((one) => touches(one, section, change));
    if (call && (await leftItSo(call, site, section, change))) {
      return { origin: 'ours', call_id: call.call_id, admin: null };
    }
    const names = namesOf(change);
    const entry = logged.find(({ message }) => names.some((name) => mentions(message ?? '', name)));
    return { origin: 'elsewhere', call_id: null, admin: entry?.admin ?? null };
  };
}

/** Newest first, by any route to the site. */
async function journaled(place: SiteContext, since: number): Promise<JournaledChange[]> {
  const journal = await openJournal(place);
  const keysOf = routeKeysAmong(await (await place.fleet()).registry.current());
  const rows = await (
    await place.store()
  ).read
    .selectFrom('journal')
    .selectAll()
    .where((row) => row.or(keysOf(place).map((key) => row.and(key))))
    .where('state', '!=', 'failed')
    .where((row) =>
      row.or([
        row('created_at', '>=', since),
        // Settled calls are left out of this margin: the snapshot before has them.
        row.and([row('created_at', '>=', since - IN_FLIGHT_MS), row('state', '!=', 'applied')]),
      ]),
    )
    .orderBy('seq', 'desc')
    .execute();
  return rows.flatMap((row) => {
    const contents = journal.contentsOf(row);
    return contents ? [{ ...row, ...contents }] : [];
  });
}

/** Newest first. A controller whose log cannot be read still has its changes recorded. */
function adminActivity(place: SiteContext, since: number): Promise<LogEntry[]> {
  const wanted = ({ admin, key }: LogEntry) => admin !== null && !/ACCESS|LOGIN/i.test(key ?? '');
  const period = { since: new Date(since), until: new Date() };
  return orElse(readLog(place, { ...period, alarmsOnly: false, wanted }), []);
}

/** What plans and logs call the object, before and after. */
function namesOf({ before, after }: ObservedChange): string[] {
  return [before, after].flatMap((object) => {
    if (!object) return [];
    const own = object.settings.name;
    return object.device === undefined && typeof own === 'string'
      ? [object.name, own]
      : [object.device ?? object.name];
  });
}

function mentions(text: string, name: string): boolean {
  const escaped = name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&');
  return new RegExp(`(?<![\\p{L}\\d])${escaped}(?![\\p{L}\\d])`, 'u').test(text);
}

function touches(call: JournaledChange, { resource }: ConfigSection, change: ObservedChange) {
  const { tool, summary, fields = [], reversal } = call;
  const [noun, kind] = [resource.nouns[0], resource.names[0]];
  const tools = [tool, typeof reversal === 'object' ? reversal.tool : ''];
  if (change.name === null) return tools.includes(`move_${kind}`);
  const subject = summary.replace(/, and \d+ more$/, '');
  const isNamed = namesOf(change).some((name) =>
    resource.embedded
      ? subject.includes(` ${noun} `) && subject.endsWith(` of ${name}`)
      : subject.endsWith(` ${noun} ${name}`),
  );
  if (!isNamed) return false;
  const { field, after } = change;
  if (field === null) return subject.startsWith(after ? 'Create' : 'Delete');
  return subject.startsWith('Create') || fields.some((path) => related(path, field));
}

/** False where we set the field, and it has since been given another value. */
async function leftItSo(
  { reversal }: JournaledChange,
  site: LiveSite,
  section: ConfigSection,
  { field, after }: ObservedChange,
): Promise<boolean> {
  const { references = {}, sets } = section.resource;
  if (typeof reversal !== 'object' || !reversal.expect || field === null || !after) return true;
  // The two APIs have different ids for the same object.
  if (referenceAt(references, field)) return true;
  const { adapter } = (await site.read(section)).collection;
  const isClassic = (reversal.image as BeforeState | undefined)?.way === 'classic';
  const left = isClassic ? adapter?.showWhole(reversal.expect) : reversal.expect;
  const expected = valueAt(left, field);
  if (expected === undefined || JSON.stringify(expected).match(/Ids?"|_ids?"/)) return true;
  return holds(valueAt(after.settings, field), expected, sets, field);
}
