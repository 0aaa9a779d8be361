// After every request of an apply, the gateway allows nothing that both its old and its new rules refuse.
// @module-tag stress
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { firewallRules } from '../../../../src/simulator/console/classic/config/firewall-rules.ts';
import { policiesOf } from '../../../../src/simulator/state/firewall.ts';
import { openFleet } from '../rollout/support.ts';

const PORTS = [21, 22, 23];
const NAMES = ['A', 'B', 'C', 'D'];

const rules = fc.shuffledSubarray(NAMES, { minLength: 2 }).chain((names) =>
  fc.tuple(
    ...names.map((name) =>
      fc.record({
        name: fc.constant(name),
        action: fc.constantFrom('allow', 'block', 'block'),
        ports: fc.subarray(PORTS, { minLength: 1, maxLength: 2 }),
      }),
    ),
  ),
);
const block = (name, port) => ({ name, action: 'block', ports: [port] });
/** Whichever is edited first, its old port would be open until the other is. */
const SWAP = [
  [block('A', 21), block('B', 22)],
  [block('A', 22), block('B', 21)],
];

/** What no rule matches may be allowed or refused, by the zones' own policy. */
const allowedBy = (list, otherwise) =>
  PORTS.filter(
    (port) => (list.find(({ ports }) => ports.includes(port))?.action ?? otherwise) === 'allow',
  );

const policiesIn = (site) =>
  policiesOf(site)
    .filter(({ name }) => /^[A-D]\b/.test(name))
    .map(({ name, action, destination }) => ({
      name,
      action: action.type.toLowerCase(),
      ports: destination.trafficFilter.portFilter.items.map(({ value }) => value),
    }));

const legacyRulesIn = (site) =>
  firewallRules.store
    .list(site)
    .filter(({ ruleset }) => ruleset === 'GUEST_OUT')
    .sort((one, other) => one.rule_index - other.rule_index)
    .map(({ name, action, dst_port }) => ({
      name,
      action: action === 'accept' ? 'allow' : 'block',
      ports: dst_port.split(',').map(Number),
    }));

test.each([
  {
    kind: 'unifi-os',
    section: 'firewall_policies',
    scope: { from: 'Dmz', to: 'Vpn', protocol: 'tcp' },
  },
  {
    kind: 'self-hosted',
    section: 'firewall_rules',
    scope: { ruleset: 'GUEST_OUT', protocol: 'tcp' },
  },
])(
  '$section reach the order of the file, and never pass through a more open state',
  async ({ kind, section, scope }) => {
    const { sim, call, apply } = await openFleet([{ name: 'shop', kind }]);
    const inputFor = (list) => ({
      documents: {
        a: JSON.stringify({
          select: 'all',
          [section]: list.map((rule) => ({ ...rule, ...scope })),
        }),
      },
      prune: true,
    });
    const make = (list) =>
      apply('apply_config', { ...inputFor(list), allow_mass_delete: true, soak_seconds: 0 });
    const inForce = () => (kind === 'self-hosted' ? legacyRulesIn : policiesIn)(sim.site('shop'));

    await fc.assert(
      fc.asyncProperty(rules, rules, async (old, next) => {
        await make(old);
        expect(inForce()).toEqual(old);
        const moments = [];
        const stop = sim.transform(
          (_, { method }) => void (method !== 'GET' && moments.push(inForce())),
        );
        await make(next).finally(stop);

        expect(inForce()).toEqual(next);
        expect((await call('diff_config', inputFor(next))).data).toEqual([]);
        for (const otherwise of ['allow', 'block']) {
          const permitted = [...allowedBy(old, otherwise), ...allowedBy(next, otherwise)];
          const opened = moments.flatMap((list) => allowedBy(list, otherwise));
          expect(opened.filter((port) => !permitted.includes(port))).toEqual([]);
        }
      }),
      { seed: 19, numRuns: 5, examples: [SWAP], endOnFailure: true },
    );
  },
  120_000,
);
