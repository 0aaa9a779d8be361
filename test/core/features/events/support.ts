import { createHmac } from 'node:crypto';
import { serveHttp } from '../../../support/mcp.ts';

export const SECRET = 'webhook-secret';
export const ADMIN = 'admin-token';

export const sign = (text, secret = SECRET) =>
  createHmac('sha256', secret).update(text).digest('hex');

export const generic = (more = {}) => ({
  event_type: 'Device.Offline',
  timestamp: '2026-03-01T09:30:00Z',
  site_id: 'default',
  data: { mac: 'AA-BB-CC-00-11-22', message: 'Lobby AP went offline' },
  ...more,
});

/** A server that takes webhooks. `post` signs what it sends unless it is given headers. */
export async function serveWebhooks(home, env = {}) {
  const server = await serveHttp(home, {
    env: { WEBHOOK_SECRET: SECRET, MCP_AUTH_TOKEN: ADMIN, ...env },
  });
  async function post(content, { query = '', headers = undefined } = {}) {
    const body =
      typeof content === 'string' || ArrayBuffer.isView(content)
        ? content
        : JSON.stringify(content);
    const reply = await fetch(new URL(`/webhooks/unifi${query}`, server.url), {
      method: 'POST',
      headers: headers ?? { 'x-unifi-signature': sign(body) },
      body,
    });
    return { code: reply.status, ...(await reply.json()) };
  }
  const get = (path, token?) =>
    fetch(new URL(path, server.url), {
      headers: token ? { authorization: `Bearer ${token}` } : {},
    });
  return { ...server, post, get };
}
