import * as z from 'zod';
import { titleOf } from '../../../fleet/model.ts';
import { keyOf } from '../../../fleet/place-key.ts';
import { vaultService } from '../../../platform/store/vault.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { defineTool } from '../../../tool/tool.ts';
import { invalid } from '../../../util/errors.ts';
import { pastMoment } from '../../../util/values.ts';
import { planChangeRollout, runsAsRollout } from '../../rollout/change.ts';
import { changePaceInputs, checkTimes, common, reachInputs } from '../../rollout/inputs.ts';
import { surveySites } from '../../rollout/survey.ts';
import { captureSite } from '../capture.ts';
import { chosenSections, sectionInput } from '../chosen-sections.ts';
import { openLiveSite } from '../live.ts';
import type { SiteConfig } from '../model.ts';
import { type ConfigSection, loadSections } from '../sections.ts';
import { diffSite } from '../site-diff.ts';
import { type ConfigSitePlan, planSite } from '../site-plan.ts';
import { deletedWithSecrets, withCurrentSecrets } from './kept-secrets.ts';
import { openSnapshot } from './store.ts';
import { entriesBackTo } from './way-back.ts';

export const restoreConfig = defineTool({
  ...common,
  ...runsAsRollout,
  name: 'restore_config',
  module: 'config',
  description:
    "Take sites' configuration back to the worker's last snapshot before a time, as a rollout. What was changed or deleted since is put back, and what was added is deleted. Existing objects keep their current secrets, which are listed.",
  tags: ['roll back', 'revert', 'as it was', 'yesterday', 'point in time', 'snapshot'],
  target: 'fleet',
  input: {
    to: pastMoment.describe('The time to go back to: 2h, 7d or an ISO time'),
    section: sectionInput,
    allow_mass_delete: z
      .boolean()
      .default(false)
      .describe('Allow a plan that deletes much of a site'),
    restore_secrets: z
      .boolean()
      .default(false)
      .describe('Also put back old passphrases and keys, even any that were changed after a leak'),
    ...reachInputs,
    ...changePaceInputs,
  },
  check: checkTimes,
  async plan(input, context) {
    const sections = chosenSections(await loadSections(context.runtime), input.section);
    const problems: string[] = [];
    const warnings: string[] = [];
    const sites = await surveySites(context, input, async (place) => {
      const plan = await planWayBack(place, sections, input);
      problems.push(...plan.problems);
      warnings.push(...plan.warnings);
      return plan;
    });
    if (problems.length > 0) throw invalid(problems.sort().join('\n'), 'Nothing was changed.');
    // The title is part of the plan's id, which a time such as `2h` must not alter.
    const title = 'Restore the configuration';
    const plan = await planChangeRollout(context, { title, sites, pace: input });
    plan.warnings?.push(...warnings.sort());
    return plan;
  },
});

async function planWayBack(
  place: SiteContext,
  sections: ConfigSection[],
  {
    to,
    allow_mass_delete,
    restore_secrets,
  }: { to: Date; allow_mass_delete: boolean; restore_secrets: boolean },
): Promise<ConfigSitePlan & { warnings: string[] }> {
  const rows = await (
    await place.store()
  ).read
    .selectFrom('config_snapshots')
    .selectAll()
    .where((row) => row.and(keyOf(place)))
    .where('taken_at', '<=', to.getTime())
    .where((row) => row.or([row('replaced_at', 'is', null), row('replaced_at', '>', to.getTime())]))
    .execute();
  if (rows.length === 0) {
    throw invalid(
      `${titleOf(place)} has no configuration snapshot from that time.`,
      'Give a later --to. `unifi worker` takes the snapshots, and `config history` shows them.',
    );
  }

  const vault = await place.runtime.use(vaultService);
  const site = openLiveSite(place);
  const captured = await captureSite(site);
  const wanted: SiteConfig = {};
  const unrestored: ConfigSitePlan['skipped'] = [];
  const remade: string[] = [];
  for (const section of sections) {
    const row = rows.find((one) => one.section === section.name);
    const [then, now] = [row && openSnapshot(vault, row), captured.sections.get(section)];
    if (then && now) {
      const { snapshot, kept } = restore_secrets
        ? { snapshot: then, kept: [] }
        : withCurrentSecrets(then, now);
      wanted[section.name] = entriesBackTo(section, snapshot, now);
      unrestored.push(
        ...kept.map(({ name, reason }) => ({ name: `${section.name}: ${name}`, reason })),
      );
      if (section.spec.create) remade.push(...deletedWithSecrets(then, now));
    } else if (row || now) {
      const reason =
        captured.unsupported.get(section) ?? 'It has no readable snapshot from that time.';
      unrestored.push({ name: section.name, reason, code: now ? 'not_found' : 'unsupported' });
    }
  }
  const plan = await planSite(place, await diffSite(site, wanted), {
    allowMassDelete: allow_mass_delete,
  });
  const warnings = (plan.steps.length > 0 ? remade : []).map(
    (name) =>
      `${titleOf(place)}: ${name} is made again with its old secret. Change it if it leaked.`,
  );
  return { ...plan, skipped: [...plan.skipped, ...unrestored], warnings };
}
