import { SEVERITIES } from '../../../core/features/findings/check.ts';
import type { Findings } from '../../../core/features/findings/result.ts';
import { counted } from '../../../core/util/counted.ts';
import { UnifiError } from '../../../core/util/errors.ts';
import { SEVERITY_TONES } from '../../findings/findings-view.ts';
import { definePanel, type Panel, type ReadTool } from '../page.ts';

/** The findings of one or more tools, worst first. */
export function findingsPanel(readFindings: (call: ReadTool) => Promise<Findings[]>): Panel {
  return definePanel({
    title: 'Findings',
    aside: true,
    async read(call: ReadTool) {
      const results = await readFindings(call);
      const found = results.flatMap(({ data }) => data);
      const groups = SEVERITIES.map((severity) => ({
        severity,
        rows: found.filter((row) => row.severity === severity),
      })).filter(({ rows }) => rows.length > 0);
      const unchecked = results.flatMap((result) => result.unchecked);
      // With nothing checked, "no findings" would be false comfort.
      const unanswered = unchecked.find(({ check }) => check === 'all');
      if (unanswered) throw new UnifiError('unreachable', unanswered.reason);
      const reasons = [...new Set(unchecked.map(({ reason }) => reason))].join(' ');
      return {
        rows: groups.flatMap(({ rows }) => rows),
        badges: groups.map(({ severity, rows }) => ({
          text: `${rows.length} ${severity}`,
          tone: SEVERITY_TONES[severity],
        })),
        warning: reasons && `${counted(unchecked.length, 'check')} could not run: ${reasons}`,
      };
    },
    columns: [
      {
        header: 'SEVERITY',
        value: ({ severity }) => severity,
        tone: ({ severity }) => SEVERITY_TONES[severity],
      },
      { header: 'SUBJECT', value: ({ subject }) => subject },
      { header: 'DETAIL', value: ({ detail }) => detail, wrap: true },
    ],
    empty: 'None',
    id: ({ check, subject }) => `${check} ${subject}`,
    keywords: ({ check }) => check,
    describe: ({ subject, check, detail, fix }) => [
      `${subject} [${check}]: ${detail}`,
      `Fix: ${fix}`,
    ],
  });
}
