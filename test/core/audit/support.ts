import Libsql from 'libsql';
import { join } from 'node:path';

/** Opens the store behind the program's back. */
export function inStore(home, work) {
  const database = new Libsql(join(home.dataDirectory, 'unifi.db'));
  try {
    database.exec('pragma busy_timeout = 30000');
    return work(database);
  } finally {
    database.close();
  }
}

export const runSql = (home, sql) => inStore(home, (database) => database.exec(sql));
export const query = (home, sql) => inStore(home, (database) => database.prepare(sql).all());
export const storedLines = (home) =>
  query(home, 'select record from audit order by seq').map((row) => row.record);
export const storedRecords = (home) => storedLines(home).map((line) => JSON.parse(line));

/** Makes two records for each name. */
export async function issueTokens(call, ...names) {
  for (const name of names) await call('create_api_token', { name, role: 'viewer', confirm: true });
}

export const failure = (promise) =>
  promise.then(
    (result) => Promise.reject(new Error(`Expected a failure, not ${JSON.stringify(result)}`)),
    (error) => error,
  );
