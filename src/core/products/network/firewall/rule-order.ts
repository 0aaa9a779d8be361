// The order of legacy firewall rules, which is that of their `rule_index` within a ruleset.
import { listOfAll } from '../../../resources/collection.ts';
import { type Place, siteOf } from '../../../resources/place.ts';
import { classicSitePath } from '../../../unifi/api-router.ts';
import { number, text } from '../../../unifi/decode/fields.ts';
import { compareVersions } from '../../../util/identifiers.ts';
import type { JsonObject } from '../../../util/values.ts';
import type { OrderLayout } from './ordering.ts';

/** An unreadable index counts as 0, which no controller uses. */
const indexOf = (rule: JsonObject) => number(rule.rule_index) ?? 0;

/** Indexes that start with 2 apply before the controller's own rules, and those with 4 after them. */
const sectionOf = (rule: JsonObject) =>
  String(rule.rule_index).startsWith('4') ? 'after_system' : 'before_system';

export const inOrder = (rules: JsonObject[]) =>
  rules.toSorted(
    (one, other) =>
      String(one.ruleset).localeCompare(String(other.ruleset)) || indexOf(one) - indexOf(other),
  );

const sectionIn = (rules: JsonObject[], ruleset: unknown, section: string) =>
  inOrder(rules.filter((rule) => rule.ruleset === ruleset && sectionOf(rule) === section));

/** Some controllers count from 2000 and others from 20000. A site's own rules show which. */
async function firstIndex(rules: JsonObject[], section: string, { api }: Place): Promise<number> {
  const { networkVersion } = await api.capabilities();
  const indexes = rules.map(indexOf).filter(Boolean);
  const isShort =
    indexes.length > 0
      ? indexes.every((index) => index < 10_000)
      : networkVersion !== null && compareVersions(networkVersion, '8') < 0;
  return (section === 'after_system' ? 4 : 2) * (isShort ? 1000 : 10_000);
}

/** The index that puts a new rule last among those before the controller's own. */
export async function nextIndex(ruleset: unknown, place: Place): Promise<number> {
  const rules = await listOfAll('firewall_rules', place);
  const last = sectionIn(rules, ruleset, 'before_system').at(-1);
  return last && indexOf(last) > 0 ? indexOf(last) + 1 : firstIndex(rules, 'before_system', place);
}

export const ruleLayout: OrderLayout = {
  name: 'firewall_rules',
  needs: { classic: true },
  scopeOf: (rule) => ({ ruleset: text(rule.ruleset) ?? undefined }),
  read(_, { ruleset }, rules) {
    const ids = (section: string) => sectionIn(rules, ruleset, section).map(({ id }) => text(id));
    return { before_system: ids('before_system'), after_system: ids('after_system') };
  },
  // One command renumbers them all, since two may not share an index even for a moment.
  async write({ place }, { ruleset }, order, rules) {
    const numbered = [];
    for (const [section, ids] of Object.entries(order)) {
      // The indexes in use are dealt out again, which keeps any gaps that people left between them.
      const indexes = sectionIn(rules, ruleset, section).map(indexOf).filter(Boolean);
      let index = (await firstIndex(rules, section, place)) - 1;
      for (const [position, _id] of ids.entries()) {
        index = indexes[position] ?? index + 1;
        numbered.push({ _id, rule_index: String(index) });
      }
    }
    const path = `${classicSitePath(siteOf(place))}/cmd/firewall`;
    const body = { cmd: 'reorder', ruleset, rules: numbered };
    return { way: 'classic', request: { method: 'POST', path, body } };
  },
};
