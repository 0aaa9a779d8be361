// Plain-text mail over SMTP.
import { createHash } from 'node:crypto';
import { hostname } from 'node:os';
import { unescape } from 'node:querystring';
import { domainToASCII } from 'node:url';
import { createTransport } from 'nodemailer';
import { bareHost, isLoopback } from '../../../platform/http/address.ts';
import { abortable } from '../../../platform/http/waiting.ts';
import { type Delivery, DeliveryFailure, RecipientsRefused } from './channel-type.ts';

const FAILURES: Record<string, string> = {
  EAUTH: 'The mail server refused the login',
  ETLS: 'The mail server offered no TLS that can be trusted',
  EENVELOPE: 'The mail server refused the sender or the recipients',
  EMESSAGE: 'The mail server refused the message',
  ETIMEDOUT: 'The mail server did not answer in time',
};

interface Refusal {
  recipient?: string | undefined;
  responseCode?: number | undefined;
}

export async function sendEmail(delivery: Delivery): Promise<void> {
  const { address, message, served } = delivery;
  const all = address.to ?? [];
  // Recipients are stored only encrypted.
  const digestOf = (mailbox: string) =>
    createHash('sha256')
      .update(`${message.id} ${normalised(mailbox)}`)
      .digest('hex');
  const to = all.filter((mailbox) => !served.includes(digestOf(mailbox)));
  if (to.length === 0) return;
  const refusals = await submit(delivery, to);
  if (refusals.length === 0) return;

  const digests = all.map(digestOf);
  const refused = refusals.map(({ recipient = '' }) => digestOf(recipient));
  const which = refusals.map(
    ({ recipient = '', responseCode = '?' }) =>
      `${digests.indexOf(digestOf(recipient)) + 1} of ${all.length} (${responseCode})`,
  );
  const words = `The mail server refused recipient ${which.join(', and ')}.`;
  const reached = digests.filter((digest) => !refused.includes(digest));
  if (reached.length === 0) throw new DeliveryFailure(words);
  const permanent = refusals.every(({ responseCode = 0 }) => responseCode >= 500);
  throw new RecipientsRefused(words, reached, permanent);
}

/** The server is sent a domain in either of its spellings. */
function normalised(mailbox: string): string {
  return mailbox.toLowerCase().replace(/[^@]+$/, (domain) => domainToASCII(domain) || domain);
}

async function submit(
  { runtime, address, message, timeoutMs }: Delivery,
  to: string[],
): Promise<Refusal[]> {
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
    to,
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
    return (await abortable(transport.sendMail(mail), timeout)).rejectedErrors ?? [];
  } catch (error) {
    const { rejectedErrors = [] } = error as { rejectedErrors?: Refusal[] };
    if (rejectedErrors.length === to.length) return rejectedErrors;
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
