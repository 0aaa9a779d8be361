import { randomBytes } from 'node:crypto';
import { beforeAll, describe } from 'vitest';
import { onCleanup } from '../../../support/cli.ts';
import { describeWithServers, startServers } from '../../../support/servers.ts';

let servers;
/** One PostgreSQL and one Redis for the whole test file. */
export function sharedServers() {
  onCleanup(() => (servers = undefined));
  return (servers ??= startServers());
}

/** The settings of a new, empty store in PostgreSQL. */
export function newSchema({ env }) {
  return {
    UNIFI_DATABASE_URL: env.UNIFI_DATABASE_URL,
    UNIFI_FLEET_CREDENTIAL_KEY: env.UNIFI_FLEET_CREDENTIAL_KEY,
    UNIFI_DATABASE_SCHEMA: `test_${randomBytes(4).toString('hex')}`,
  };
}

/** Declares the same tests for each database. `newStore()` gives the settings of an empty store. */
export function describeOnBoth(title, declare) {
  describe(`${title}, on SQLite`, () => declare(() => ({})));
  describeWithServers(`${title}, on PostgreSQL`, () => {
    let started;
    beforeAll(async () => {
      started = await sharedServers();
    });
    declare(() => newSchema(started));
  });
}
