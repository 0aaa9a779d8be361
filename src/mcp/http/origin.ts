// Keeps a web page from reaching the server through its visitor's browser.
import type { IncomingMessage } from 'node:http';
import { isIP } from 'node:net';
import { isLoopback } from '../../core/platform/http/address.ts';
import {
  MCP_ALLOWED_HOSTS,
  MCP_ALLOWED_ORIGINS,
  MCP_HOST,
} from '../../core/platform/settings/mcp.ts';
import type { Settings } from '../../core/platform/settings/settings.ts';
import { Refusal } from './reply.ts';
import type { ServerCertificate } from './tls.ts';

export function checkOrigin(
  { headers }: IncomingMessage,
  settings: Settings,
  certificate: ServerCertificate | undefined,
): void {
  const listening = settings.get(MCP_HOST);
  const hostname = hostnameOf(`http://${headers.host ?? ''}`);
  const names = [listening, ...(settings.get(MCP_ALLOWED_HOSTS) ?? [])];
  const listed = names.some((name) => hostnameOf(`http://${name}`) === hostname);
  // Only a name can be made to point here by someone else.
  const byAddress = isIP(hostname) !== 0 && !isLoopback(listening);
  if (!hostname || !(isLoopback(hostname) || listed || byAddress || certificate?.isFor(hostname))) {
    throw new Refusal(
      403,
      `This server does not answer to that Host. ${MCP_ALLOWED_HOSTS.name} adds names.`,
    );
  }

  const { origin } = headers;
  if (origin === undefined || isLoopback(hostnameOf(origin))) return;
  const origins = settings.get(MCP_ALLOWED_ORIGINS) ?? [];
  if (!origins.some((allowed) => allowed.toLowerCase().replace(/\/$/, '') === origin)) {
    throw new Refusal(403, `That Origin is not allowed. ${MCP_ALLOWED_ORIGINS.name} adds origins.`);
  }
}

function hostnameOf(url: string): string {
  return URL.canParse(url) ? new URL(url).hostname.replace(/^\[|\]$/g, '') : '';
}
