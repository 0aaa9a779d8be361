// Each HTTP service's documented request, within its limits.
import { createHmac } from 'node:crypto';
import { truncate } from '../../../util/untrusted-text.ts';
import type { AlertMessage } from '../message.ts';
import type { ChannelAddress, ChannelType } from './channel-type.ts';

interface ServiceRequest {
  headers: Record<string, string>;
  body: string;
}

/** Undefined where the service has no use for the message. */
type Format = (message: AlertMessage, address: ChannelAddress) => ServiceRequest | undefined;

const LIMITS = { heading: 150, slackSection: 3000, pagerDutySummary: 1024, ntfyBytes: 4096 };
const NTFY_PRIORITIES = { critical: '5', error: '4', warning: '3', info: '3' };
const TEAMS_COLOURS = {
  critical: 'attention',
  error: 'attention',
  warning: 'warning',
  info: 'default',
};

const json = (body: unknown): ServiceRequest => ({
  headers: { 'content-type': 'application/json' },
  body: JSON.stringify(body),
});

/** Signed as the events that we receive are: HMAC-SHA256 of the body, in hex. */
const webhook: Format = (message, { key = '' }) => {
  const { headers, body } = json(message);
  const signature = createHmac('sha256', key).update(body).digest('hex');
  const own = { 'x-unifi-message-id': message.id, 'x-unifi-signature': signature };
  return { headers: { ...headers, ...own }, body };
};

/** Slack parses nothing in `plain_text`. The top-level text is what a notification shows. */
const slack: Format = ({ title, lines }) => {
  const escape = (text: string) => text.replaceAll('&', '&amp;');
  const plain = (text: string, limit: number) => {
    return { type: 'plain_text', text: truncate(escape(text), limit), emoji: false };
  };
  return json({
    text: escape(title),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      { type: 'header', text: plain(title, LIMITS.heading) },
      ...lines.map((line) => ({ type: 'section', text: plain(line, LIMITS.slackSection) })),
    ],
  });
};

/** An Adaptive Card, as Workflows take. A TextBlock would parse Markdown, and a TextRun does not. */
const teams: Format = ({ title, lines, status, severity }) => {
  const paragraph = (text: string, style = {}) => {
    return { type: 'RichTextBlock', inlines: [{ type: 'TextRun', text, ...style }] };
  };
  const color = status === 'resolved' ? 'good' : TEAMS_COLOURS[severity];
  const content = {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.4',
    body: [
      paragraph(title, { weight: 'bolder', size: 'medium', color }),
      ...lines.map((line) => paragraph(line)),
    ],
  };
  const card = {
    contentType: 'application/vnd.microsoft.card.adaptive',
    contentUrl: null,
    content,
  };
  return json({ type: 'message', attachments: [card] });
};

/** Events API v2. An incident is resolved with its last alert. */
const pagerduty: Format = (message, { key }) => {
  const { id, status, still_open, title, lines, kind, severity, alerts } = message;
  const event = { routing_key: key, dedup_key: message.incident_id };
  if (status === 'resolved') {
    return still_open > 0 ? undefined : json({ ...event, event_action: 'resolve' });
  }
  const [source, another] = new Set(alerts.map(({ controller }) => controller));
  const payload = {
    summary: truncate(title, LIMITS.pagerDutySummary),
    source: source && another === undefined ? source : 'unifi',
    severity,
    timestamp: alerts[0]?.since ?? message.created_at,
    class: kind,
    custom_details: { details: lines, message_id: id },
  };
  return json({ ...event, event_action: 'trigger', client: 'unifi', payload });
};

/** ntfy turns a longer body into an attachment. */
const ntfy: Format = ({ title, lines, status, severity }, { key }) => {
  const fits = Buffer.byteLength(lines.join('\n')) < LIMITS.ntfyBytes;
  // A UTF-16 unit is at most three bytes of UTF-8.
  const share = Math.floor(LIMITS.ntfyBytes / 3 / lines.length) - 1;
  const kept = fits ? lines : lines.map((line) => truncate(line, share));
  const resolved = status === 'resolved';
  const headers = {
    'content-type': 'text/plain; charset=utf-8',
    title: headerText(truncate(title, LIMITS.heading)),
    priority: resolved ? '3' : NTFY_PRIORITIES[severity],
    tags: resolved ? 'white_check_mark' : 'warning',
    ...(key && { authorization: `Bearer ${key}` }),
  };
  return { headers, body: kept.join('\n') };
};

/** RFC 2047, for text that a header cannot hold or that would itself be decoded. */
function headerText(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && !text.includes('=?');
  return isPlain ? text : `=?UTF-8?B?${Buffer.from(text).toString('base64')}?=`;
}

export const HTTP_FORMATS = { webhook, slack, teams, pagerduty, ntfy } satisfies Record<
  Exclude<ChannelType, 'email'>,
  Format
>;
