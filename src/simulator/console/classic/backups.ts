import { createCipheriv, createHash } from 'node:crypto';
import { binary, found, Refusal } from '../../server/messages.ts';
import { slot } from '../../state/slot.ts';
import type { Console } from '../../state/types.ts';
import type { ConsoleApi, ConsoleModule } from '../context.ts';
import { classic } from './api.ts';
import { commandModule } from './commands.ts';

const DAY = 86_400_000;
const CHUNK_BYTES = 65_536;

/** The backup last asked for. Each takes the place of the one before, under the same name. */
const latestOf = slot('latest-backup', (): { serial: number; size: number } => ({
  serial: 0,
  size: 0,
}));

/** UniFi OS schedules its backups outside Network, which then lists none. */
function scheduled({ kind, createdAt, networkVersion: version, backupBytes: size }: Console) {
  if (kind === 'unifi-os') return [];
  return [15, 8, 1].map((daysAgo) => {
    const time = (Math.floor(createdAt / DAY) - daysAgo) * DAY;
    const datetime = new Date(time).toISOString();
    const filename = `autobackup_${version}_${datetime.slice(0, 10).replaceAll('-', '')}_0000_${time}.unf`;
    return { filename, version, time, datetime, format: 'bson', days: 0, size };
  });
}

export const classicBackups = commandModule({
  backup: {
    'list-backups': ({ console }) => scheduled(console),
    backup({ console, fields: { days } }) {
      if (typeof days !== 'number' || days < -1) throw new Refusal(400, 'Invalid days');
      const latest = latestOf(console);
      latest.serial += 1;
      latest.size = console.backupBytes * (days === 0 ? 1 : 4);
      return [{ url: `/dl/backup/${console.networkVersion}.unf` }];
    },
  },
});

/** Noise, as an encrypted file is, that is the same for the same seed and is never held whole. */
function* contents(seed: string, size: number) {
  const key = createHash('sha256').update(seed).digest();
  const noise = createCipheriv('aes-256-ctr', key, Buffer.alloc(16));
  for (let left = size; left > 0; left -= CHUNK_BYTES) {
    yield noise.update(Buffer.alloc(Math.min(left, CHUNK_BYTES)));
  }
}

function file(seed: string, size: number) {
  const reply = binary('application/octet-stream', contents(seed, size));
  return { ...reply, headers: { ...reply.headers, 'content-length': size } };
}

const downloads: ConsoleApi = { ...classic, base: '/dl' };

export const classicDownloads: ConsoleModule = {
  api: downloads,
  routes: [
    {
      on: 'GET /backup/{name}',
      handle({ console, param }) {
        const { serial, size } = latestOf(console);
        if (serial === 0 || param('name') !== `${console.networkVersion}.unf`) {
          throw new Refusal(404, 'No such backup');
        }
        return file(`${console.seed}/${serial}`, size);
      },
    },
    {
      on: 'GET /autobackup/{name}',
      handle({ console, param }) {
        const backup = scheduled(console).find(({ filename }) => filename === param('name'));
        const { filename, size } = found(backup, 'Backup');
        return file(`${console.seed}/${filename}`, size);
      },
    },
  ],
};
