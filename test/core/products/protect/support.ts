import { estateOf } from '../../../../src/simulator/console/protect/estate.ts';
import { startFleet } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

const applications = ['network', 'protect'];

/** `office` is reached directly, and `shop` through the connector. */
export const FLEET = {
  accounts: [{ name: 'cloud', consoles: [{ name: 'shop', displayName: 'Shop', applications }] }],
  consoles: [{ name: 'office', applications }],
};

export const ROUTES = {
  office: { controller: 'office' },
  shop: { controller: 'cloud', console_id: 'Shop' },
};

export async function startProtect(spec = FLEET) {
  const { sim, home } = await startFleet(spec);

  /** A caller of its own has a rate limit of its own, which keeps the tests quick. */
  function on(name = 'office', options = {}) {
    const fresh = () => openCaller(home, options);
    const read = (tool, input = {}, request?) =>
      fresh().call(tool, { ...ROUTES[name], ...input }, request);
    const estate = estateOf(sim.console(name));
    return {
      estate,
      thing: (kind, called) => estate.things[kind].find((one) => one.name === called),
      read,
      preview: (tool, input = {}) => read(tool, { ...input, dry_run: true }),
      change: (tool, input = {}) => read(tool, { ...input, confirm: true }),
      undo: ({ call_id }) => fresh().call('undo', { call_id, confirm: true }),
    };
  }
  const writes = () => sim.requests.filter(({ method }) => method !== 'GET');
  return { sim, home, on, writes };
}

export const GIF = Buffer.from('GIF89a\x01\x00\x01\x00\x80\xff\x00;', 'latin1');
