import { type Log, LOG_LEVELS } from '../core/platform/log.ts';
import { LOG_FORMAT, LOG_LEVEL } from '../core/platform/settings/log.ts';
import type { Settings } from '../core/platform/settings/settings.ts';
import { safe } from './render/safe.ts';

/** One line on stderr for each entry. */
export function createLog(settings: Settings): Log {
  const least = LOG_LEVELS.indexOf(settings.get(LOG_LEVEL));
  const format = settings.get(LOG_FORMAT) ?? (process.stderr.isTTY ? 'text' : 'json');
  return (level, message, fields) => {
    if (LOG_LEVELS.indexOf(level) < least) return;
    const time = new Date().toISOString();
    const line =
      format === 'json'
        ? JSON.stringify({ time, level, message, ...fields })
        : `${time} ${level.padEnd(5)} ${safe(message)}`;
    process.stderr.write(`${line}\n`);
  };
}
