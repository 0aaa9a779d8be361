import { expect, test } from 'vitest';
import { catalogue } from '../../../src/core/tool/catalogue.ts';

const RISKY_WORDS = new Set(
  `delete remove restart reboot suspend block reset upgrade revoke rotate restore forget purge prune
   wipe erase kick disconnect disable unadopt unauthorize unauthorise cycle rollback undo`.split(
    /\s+/,
  ),
);

/** Tools that have a risky word in their name and a tier below destructive, each with its reason. */
const EXEMPT = {
  forget_site: 'It drops only cached data of a site that is already gone. History and labels stay.',
  undo: 'It is authorised again as the change that it makes, so undoing a creation needs an admin.',
};

const tools = catalogue();
const soundsRisky = ({ name, aliases }) =>
  [name, ...aliases].some((each) => each.split('_').some((word) => RISKY_WORDS.has(word)));

test("a change to any tool's tier shows in the snapshot", async () => {
  const lines = tools.map(({ name, tier, mutates, localOnly }) =>
    [name, tier, mutates ? 'writes' : 'reads', ...(localOnly ? ['local-only'] : [])].join(' '),
  );
  await expect(`${lines.join('\n')}\n`).toMatchFileSnapshot('tiers.snapshot.txt');
});

test('a tool that sounds risky is at least destructive, or has a stated exemption', () => {
  const mild = tools.filter((tool) => soundsRisky(tool) && ['read', 'write'].includes(tool.tier));
  expect(mild.map(({ name }) => name).sort()).toEqual(Object.keys(EXEMPT).sort());
});

test('a tool that writes is never in the read tier', () => {
  expect(tools.filter(({ mutates, tier }) => mutates && tier === 'read')).toEqual([]);
});
