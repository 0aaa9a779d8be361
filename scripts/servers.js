// Real PostgreSQL and Redis, each on a free loopback port with its files in a temporary folder.
// Tests import this. `node scripts/servers.js` prints their settings and serves until Ctrl-C.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';

export function findProgram(name) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const debian = versions.sort((a, b) => b - a).map((v) => join(DEBIAN_POSTGRES, v, 'bin'));
  return [...(process.env.PATH ?? '').split(delimiter), ...debian]
    .map((folder) => join(folder, name))
    .find(existsSync);
}

export const missingPrograms = ['initdb', 'postgres', 'redis-server'].filter(
  (name) => !findProgram(name),
);

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await promisify(server.close).call(server);
  return port;
}

/** A server that can be stopped and started again at the same address, as in an outage. */
class Server {
  #recipe;
  #child;
  #abandon = () => this.#child?.kill(this.#recipe.stopSignal);

  constructor(recipe) {
    this.#recipe = recipe;
    this.url = recipe.url;
    this.folder = recipe.folder;
    process.once('exit', this.#abandon);
  }

  get pid() {
    return this.#child?.pid;
  }

  async start() {
    if (this.#child) return this;
    const { program, args, ready, folder, user } = this.#recipe;
    const child = spawn(findProgram(program), args, { cwd: folder, ...user });
    this.#child = child;
    await new Promise((resolve, reject) => {
      let output = '';
      const listen = (text) => {
        output = (output + text).slice(-4000);
        if (ready.test(output)) resolve();
      };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', listen);
      child.once('error', reject);
      child.once('close', () => {
        this.#child = undefined;
        reject(new Error(`${program} did not start:\n${output}`));
      });
    });
    return this;
  }

  /** Ends it as a crash would. PostgreSQL keeps its data, and Redis comes back empty. */
  async stop() {
    if (!this.#child) return;
    const closed = once(this.#child, 'close');
    this.#abandon();
    await closed;
  }

  /** Stops it for good, and deletes its files. */
  async close() {
    await this.stop();
    process.off('exit', this.#abandon);
    rmSync(this.#recipe.folder, { recursive: true, force: true });
  }
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (option) => Number(execFileSync('id', [option, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

/** With a `certificate`, `{key, cert}`, it offers TLS. It also listens on a socket in its folder. */
export async function startPostgres({ certificate } = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'unifi-postgres-'));
  const user = unprivilegedUser();
  const password = randomBytes(12).toString('hex');
  writeFileSync(join(folder, 'password'), password, { mode: 0o644 });
  if (user) chownSync(folder, user.uid, user.gid);
  await promisify(execFile)(
    findProgram('initdb'),
    [
      ...['--pgdata=data', '--username=unifi', '--pwfile=password', '--auth=scram-sha-256'],
      // Most real databases sort text by a language's rules, which SQLite does not.
      ...['--encoding=UTF8', '--locale=C', '--locale-provider=icu', '--icu-locale=en', '--no-sync'],
    ],
    { cwd: folder, ...user },
  );
  if (certificate) {
    for (const [name, text] of Object.entries({ key: certificate.key, crt: certificate.cert })) {
      const path = join(folder, 'data', `server.${name}`);
      writeFileSync(path, text, { mode: 0o600 });
      if (user) chownSync(path, user.uid, user.gid);
    }
  }
  const port = await freePort();
  return new Server({
    program: 'postgres',
    args: [
      ...['-D', 'data', '-h', '127.0.0.1', '-p', `${port}`, '-k', folder, '-F', '-N', '300'],
      ...(certificate ? ['-l'] : []),
    ],
    ready: /ready to accept connections/,
    stopSignal: 'SIGQUIT',
    url: `postgres://unifi:${password}@127.0.0.1:${port}/postgres`,
    folder,
    user,
  }).start();
}

export async function startRedis() {
  const port = await freePort();
  const password = randomBytes(12).toString('hex');
  return new Server({
    program: 'redis-server',
    args: ['--bind', '127.0.0.1', '--port', `${port}`, '--save', '', '--requirepass', password],
    ready: /Ready to accept connections/,
    stopSignal: 'SIGKILL',
    url: `redis://:${password}@127.0.0.1:${port}`,
    folder: mkdtempSync(join(tmpdir(), 'unifi-redis-')),
  }).start();
}

/** Both servers, and in `env` the settings that use them. */
export async function startServers() {
  if (missingPrograms.length > 0) {
    throw new Error(
      `Not installed: ${missingPrograms.join(', ')}. On Debian: apt-get install postgresql redis-server`,
    );
  }
  const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
  const env = {
    UNIFI_DATABASE_URL: postgres.url,
    UNIFI_REDIS_URL: redis.url,
    UNIFI_FLEET_CREDENTIAL_KEY: randomBytes(32).toString('base64'),
  };
  return { postgres, redis, env, close: () => Promise.all([postgres.close(), redis.close()]) };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const servers = await startServers();
  for (const [name, value] of Object.entries(servers.env)) console.log(`export ${name}='${value}'`);
  await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  await servers.close();
}
