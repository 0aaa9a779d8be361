// Plain-text mail over SMTP.
import { hostname } from 'node:os';
import { unescape } from 'node:querystring';
import { createTransport } from 'nodemailer';
import { bareHost, isLoopback } from '../../../platform/http/address.ts';
import { abortable } from '../../../platform/http/waiting.ts';
import { type Delivery, DeliveryFailure } from './channel-type.ts';

const FAILURES: Record<string, string> = {
  EAUTH: 'The mail server refused the login',
  ETLS: 'The mail server offered no TLS that can be trusted',
  EENVELOPE: 'The mail server refused the sender or the recipients',
  EMESSAGE: 'The mail server refused the message',
  ETIMEDOUT: 'The mail server did not answer in time',
};

export async function sendEmail({ runtime, address, message, timeoutMs }: Delivery): Promise<void> {
  const url = new URL(address.url);
  const host = bareHost(url.hostname);
  const secure = url.protocol === 'smtps:';
  const local = isLoopback(host);
  const user = unescape(url.username);
  const transport = createTransport({
    host,
    port: Number(url.port) || (secure ? 465 : 587),
    ...(!local && runtime.addressOverride?.(host)),
    secure,
    // A relay on this machine seldom has a certificate for "localhost", and needs none.
    requireTLS: !local,
    ignoreTLS: local,
    ...(user && { auth: { user, pass: address.key ?? unescape(url.password) } }),
    connectionTimeout: timeoutMs,
    greetingTimeout: timeoutMs,
    socketTimeout: timeoutMs,
  });
  const mail = {
    from: address.from ?? (user.includes('@') ? user : `unifi@${hostname()}`),
    to: address.to,
    subject: message.title,
    text: message.lines.join('\n\n'),
    date: new Date(message.created_at),
    messageId: `<${message.id}@alerts.unifi.invalid>`,
    // Threads a recovery with its alert.
    references: `<${message.incident_id}@alerts.unifi.invalid>`,
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    await abortable(transport.sendMail(mail), timeout);
  } catch (error) {
    // The server's own words may quote the login or a recipient.
    const { code = '', responseCode } = error as { code?: string; responseCode?: number };
    const what = FAILURES[timeout.aborted ? 'ETIMEDOUT' : code];
    const words = what ?? 'The mail server cannot be reached, or its certificate is not trusted';
    throw new DeliveryFailure(`${words}${responseCode ? ` (${responseCode})` : ''}.`, {
      rejected: code === 'EMESSAGE',
    });
  } finally {
    transport.close();
  }
}
