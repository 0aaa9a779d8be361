import * as z from 'zod';
import { window } from '../../../tool/inputs.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { invalid } from '../../../util/errors.ts';
import { normaliseMac } from '../../../util/identifiers.ts';
import { fold } from '../../../util/nearest.ts';
import { pastMoment } from '../../../util/values.ts';
import { classicOnly, onSite, requireClassic } from '../site.ts';
import { type LogEntry, readLog } from './system-log.ts';

const LOGS = {
  log: {
    name: 'list_log_entries',
    description:
      "Read a site's system log, newest first: what connected, dropped off, restarted or was changed, and when.",
    tags: ['events', 'what happened', 'syslog', 'activity', 'roaming', 'last night'],
    period: '24h',
  },
  alarms: {
    name: 'list_alarms',
    description:
      "List a site's Network alarms, newest first: the log's severe entries, such as a lost device or uplink.",
    tags: ['alerts', 'critical', 'warnings', 'problems'],
    period: '7d',
  },
};

function mentions(search: string): (entry: LogEntry) => boolean {
  const [words, address] = [fold(search), normaliseMac(search)];
  return ({ message, category, key, macs }) =>
    (address !== null && macs.includes(address)) ||
    fold([message, category, key].join('\n')).includes(words);
}

function logTool(kind: keyof typeof LOGS) {
  const { period, ...about } = LOGS[kind];
  return defineTool({
    ...onSite,
    ...about,
    tier: 'read',
    ...classicOnly,
    input: {
      since: pastMoment.prefault(period).describe('From this time: 2h, 7d or an ISO time'),
      until: pastMoment.optional().describe('Up to this time (default: now)'),
      search: z.string().trim().optional().describe('Only entries with this text, category or MAC'),
      limit: window.limit,
    },
    check({ since, until = new Date() }) {
      if (since > until)
        throw invalid('The period ends before it starts.', 'Give an earlier --since.');
    },
    async run({ since, until = new Date(), search = '', limit }, context) {
      await requireClassic(context, `reading the ${kind}`);
      const query = { since, until, limit, wanted: mentions(search) };
      return listOf(await readLog(context, { ...query, alarmsOnly: kind === 'alarms' }));
    },
  });
}

export const logTools = [logTool('log'), logTool('alarms')];
