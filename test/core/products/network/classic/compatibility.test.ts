// That the page is current is held by test/generated.test.ts. This holds that it is whole and true.
// @module-tag stress
import { expect, it } from 'vitest';
import { catalogue } from '../../../../../src/core/tool/catalogue.ts';
import { compareVersions } from '../../../../../src/core/util/identifiers.ts';
import { everyWay, sharedFleet } from './support.ts';

const OLD = '9.5.21';
const fleet = sharedFleet(
  everyWay({ applications: ['network', 'protect'] }, [{ name: 'old', networkVersion: OLD }]),
);

it('has a row for every tool that asks Network or Protect', () => {
  const asking = catalogue().filter(
    ({ module, target }) =>
      ['integration_api', 'network', 'protect'].includes(module) &&
      ['site', 'console'].includes(target),
  );
  expect(asking.length).toBeGreaterThan(100);
  expect(asking.filter(({ needs, command }) => !needs || !command).map(({ name }) => name)).toEqual(
    [],
  );
});

const lists = catalogue().filter(
  ({ name, needs, inputSchema }) =>
    needs && name.startsWith('list_') && !inputSchema.required?.length,
);

it.each([
  // Access has a token of its own, which none of these consoles is given.
  ['keyed', ({ application }) => application !== 'access'],
  ['login', ({ classic }) => classic === true],
  ['hosted', ({ classic }) => classic === true],
  ['old', ({ integration }) => integration !== undefined && compareVersions(OLD, integration) >= 0],
])(
  'says which lists work on %s, and the rest name what they need',
  async (controller, promised) => {
    fleet.sim.console('old').faults.keyNotOnClassic = true;
    // A site has one firewall or the other, and `hosted` has the legacy one.
    const otherFirewall =
      controller === 'hosted'
        ? ['list_firewall_policies', 'list_firewall_zones']
        : ['list_firewall_rules'];
    const [expected, found] = [{}, {}];
    for (const { name, needs } of lists) {
      expected[name] = promised(needs) && !otherFirewall.includes(name) ? 'works' : 'unsupported';
      found[name] = await fleet.call(name, { controller }).then(
        // A read of the whole fleet names its failures in the result.
        ({ errors }) => errors?.[0]?.code ?? 'works',
        ({ code, hint, message }) => (code === 'unsupported' && hint ? code : message),
      );
    }
    expect(Object.keys(found).length).toBeGreaterThan(20);
    expect(found).toEqual(expected);
  },
);
