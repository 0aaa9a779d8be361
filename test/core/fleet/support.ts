import { UNLIMITED } from '../../../src/core/auth/principal.ts';
import { startFleet } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';

export async function openFleet(spec, env = {}) {
  const { sim, home } = await startFleet(spec, env);
  return { sim, home, ...openCaller(home) };
}

/** A caller with a token of this role and scope. */
export function tokenCaller(home, scope = {}, role = 'viewer') {
  const principal = {
    ...{ id: 'token:test', name: 'test', role, breakGlass: false },
    scope: { ...UNLIMITED, ...scope },
  };
  return openCaller(home, { caller: { channel: 'http', identify: async () => principal } });
}

export const placeOf = (row) => [row.controller, row.console, row.site].filter(Boolean).join('/');
export const placesIn = ({ data }) => [...new Set(data.map(placeOf))].sort();
export const codesIn = ({ errors }) =>
  Object.fromEntries(errors.map((error) => [placeOf(error), error.code]));
