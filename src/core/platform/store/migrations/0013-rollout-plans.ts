import type { Kysely, Migration } from 'kysely';

type Tables = Record<'journal' | 'rollout_steps', Record<string, string | null>>;

export const rolloutPlans: Migration = {
  async up(database: Kysely<Tables>) {
    await database.schema.alterTable('rollout_steps').addColumn('plan_id', 'text').execute();
    await database.schema.alterTable('rollout_sites').addColumn('timezone', 'text').execute();

    // 0.1.0 recorded a rollout's steps as changes of their own, which `undo` would take one by one.
    const steps = database.selectFrom('rollout_steps');
    await database
      .updateTable('journal')
      .set((is) => ({
        parent_id: is
          .selectFrom('rollout_steps')
          .select('rollout_id')
          .whereRef('rollout_steps.call_id', '=', 'journal.call_id'),
      }))
      .where('call_id', 'in', steps.select('call_id'))
      .execute();
  },
};
