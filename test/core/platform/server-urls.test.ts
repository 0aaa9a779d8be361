import { sql } from 'kysely';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { beforeAll, expect, it } from 'vitest';
import { redisService } from '../../../src/core/platform/redis/service.ts';
import { databaseUrlIn } from '../../../src/core/platform/settings/scale.ts';
import { connectPostgres } from '../../../src/core/platform/store/open.ts';
import { factoryCertificate } from '../../../src/simulator/server/certificates.ts';
import { Home, onCleanup } from '../../support/cli.ts';
import { openCaller } from '../../support/in-process.ts';
import { describeWithServers, startPostgres, startRedis } from '../../support/servers.ts';

const UNIFI_FLEET_CREDENTIAL_KEY = Buffer.alloc(32).toString('base64');
const home = new Home({ UNIFI_FLEET_CREDENTIAL_KEY });

async function openRedis(url) {
  const { runtime, warnings } = openCaller(home, { env: { UNIFI_REDIS_URL: url } });
  const redis = await runtime.use(redisService);
  return { warnings, redis, reply: await redis.attempt((client) => client.ping()) };
}

async function usesTls(url, env = {}) {
  const { runtime } = openCaller(home, { env: { UNIFI_DATABASE_URL: url, ...env } });
  const database = await connectPostgres(databaseUrlIn(runtime.settings), runtime);
  const query = sql`select ssl from pg_stat_ssl where pid = pg_backend_pid()`;
  const { rows } = await query.execute(database).finally(() => database.destroy());
  return rows[0].ssl;
}

it.each([
  [openRedis, 'redis://:hunter%two@127.0.0.1:9', /write % as %25/],
  [openRedis, 'redis://:hunter/two@127.0.0.1:9', /\/ as %2F/],
  [openRedis, 'redis://:12#hunter@127.0.0.1:9', /# as %23/],
  [openRedis, 'redis://:hunter@127.0.0.1:9/unifi', /database is a number/],
  [openRedis, 'unix:///run/redis.sock', /socket is not supported/],
  [usesTls, 'postgres://u:hunter%ab@127.0.0.1:9/d', /write % as %25/],
  [usesTls, 'postgres://u:hunter@127.0.0.1:9/d?sslmode=required', /one of disable/],
  [usesTls, 'postgres://u:hunter@127.0.0.1:9,127.0.0.1:10/d', /several hosts/],
  [usesTls, 'mysql://u:hunter@127.0.0.1:9/d', /expected postgres/],
])('a URL that cannot work is refused with the cause (%#)', async (open, url, cause) => {
  const error = await open(url).catch((error) => error);
  expect(error).toMatchObject({ code: 'invalid_setting', message: expect.stringMatching(cause) });
  expect(error.message).not.toContain('hunter');
});

it.each(['rediss', 'REDISS', 'Rediss'])('%s:// begins with a TLS handshake', async (scheme) => {
  const firstBytes = [];
  const server = createServer((socket) => {
    socket.once('data', (bytes) => (firstBytes.push(bytes[0]), socket.destroy()));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onCleanup(() => server.close());
  await openRedis(`${scheme}://:hunter@127.0.0.1:${server.address().port}`);
  await expect.poll(() => firstBytes[0]).toBe(0x16);
});

describeWithServers('a Redis URL', () => {
  let url;
  beforeAll(async () => {
    ({ url } = await startRedis());
  });

  it('may give the password with no colon, or percent-encoded', async () => {
    expect((await openRedis(url.replace('//:', '//'))).reply).toBe('PONG');
    const encoded = url.replace(/\w(?=@)/, (last) => `%${last.charCodeAt(0).toString(16)}`);
    expect((await openRedis(encoded)).reply).toBe('PONG');
  });

  it('is told from an outage when its password or database is wrong', async () => {
    const refused = await openRedis(url.replace('@', 'x@'));
    expect(refused.warnings).toEqual([expect.stringContaining('refused the password')]);
    const { warnings, redis } = await openRedis(`${url}/99`);
    expect(warnings).toEqual([expect.stringContaining('no such database')]);
    await expect.poll(() => redis.client.status).toBe('end');
  });
});

describeWithServers('a PostgreSQL URL', () => {
  let plain, secure, rootCertificate;
  beforeAll(async () => {
    const certificate = await factoryCertificate();
    rootCertificate = home.file('root.crt', certificate.cert);
    [plain, secure] = await Promise.all([startPostgres(), startPostgres({ certificate })]);
  });

  it('uses TLS as psql would, with a self-signed certificate', async () => {
    for (const query of ['', '?sslmode=prefer', '?sslmode=require']) {
      expect(await usesTls(secure.url + query)).toBe(true);
    }
    expect(await usesTls(`${secure.url}?sslmode=verify-ca&sslrootcert=${rootCertificate}`)).toBe(
      true,
    );
    expect(await usesTls(`${secure.url}?sslmode=disable`)).toBe(false);
    expect(await usesTls(plain.url)).toBe(false);
    expect(await usesTls(`${plain.url}?sslmode=prefer`)).toBe(false);
  });

  it('is refused with the cause when its sslmode cannot be met', async () => {
    await expect(usesTls(`${plain.url}?sslmode=require`)).rejects.toThrow('does not offer TLS');
    await expect(usesTls(plain.url, { PGSSLMODE: 'require' })).rejects.toThrow(
      'does not offer TLS',
    );
    await expect(usesTls(`${secure.url}?sslmode=verify-full`)).rejects.toThrow('not trusted');
    await expect(usesTls(`${secure.url}?sslmode=verify-ca`)).rejects.toThrow('no CA to check');
    await expect(usesTls(`${secure.url}?sslrootcert=/absent`)).rejects.toThrow('cannot be used');
    await expect(usesTls(plain.url.replace(/:\w+@/, '@'))).rejects.toThrow('asks for a password');
  });

  it('may name a socket, in each of its spellings', async () => {
    const { username, password, port } = new URL(secure.url);
    const login = `${username}:${password}@`;
    const { folder } = secure;
    for (const url of [
      `postgres://${login}/postgres?host=${folder}&port=${port}&sslmode=require`,
      `postgresql://${login}${encodeURIComponent(folder)}:${port}/postgres`,
      `postgres:///postgres?host=${folder}&port=${port}&user=${username}&password=${password}`,
    ]) {
      expect(await usesTls(url)).toBe(false);
    }
  });
});
