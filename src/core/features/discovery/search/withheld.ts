// Good matches that the caller may not use, so that a model says why instead of trying a worse tool.
import { isLimited } from '../../../auth/principal.ts';
import { type AuthContext, refusalOf, UPSTREAM_MODULE } from '../../../tool/authorise.ts';
import type { RankedTool } from './rank.ts';

/** Only a tool that would have been among this many best is worth naming. */
const LEADING = 3;

export interface WithheldTool {
  name: string;
  reason: string;
  /** What an operator would run, for a tool of the command line alone. */
  command?: string;
}

export function withheldAmong(ranked: RankedTool[], auth: AuthContext): WithheldTool[] {
  return ranked.slice(0, LEADING).flatMap(({ tool, convincing }) => {
    const refusal = refusalOf(tool, auth);
    // Our own tools' names are public. An upstream's are not for a limited token to learn.
    const secret = tool.module === UPSTREAM_MODULE && isLimited(auth.principal);
    if (!refusal || !convincing || secret) return [];
    const command = refusal.code === 'local_only' && tool.command && `unifi ${tool.command}`;
    return [{ name: tool.name, reason: refusal.message, ...(command && { command }) }];
  });
}
