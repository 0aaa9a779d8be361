// The page's words. Its reader may be a customer, so they hold no address and no error message.
import { listed } from '../../util/choose.ts';
import { formatLength } from '../../util/durations.ts';
import { REDACTED } from '../../util/redact.ts';
import { truncate } from '../../util/untrusted-text.ts';
import { isObject } from '../../util/values.ts';
import type { ConfigSection } from '../config/sections.ts';
import { html } from './html.ts';

export const lengthOf = (milliseconds: number) => formatLength(milliseconds / 1000);

export const STATE_NAMES = {
  ok: 'Healthy',
  degraded: 'Degraded',
  down: 'Down',
  unknown: 'Unknown',
};

const REASONS: Record<string, string> = {
  unreachable: 'The console did not answer',
  console_offline: 'The console was not connected to the cloud',
  gateway_offline: 'Gateway offline',
  auth: 'The console refused the monitoring credentials',
  certificate: "The console's certificate was not trusted",
  not_checked: 'Not checked yet',
};

export function explain({ reason, detail }: { reason: string | null; detail: string | null }) {
  if (reason === null) return null;
  if (reason === 'device_offline' || reason === 'wan_down') return detail;
  return REASONS[reason] ?? 'The console gave no usable answer';
}

/** A sentence under a table, about the sites that it does not fully cover. */
export function siteNote(words: string, names: string[]) {
  return names.length > 0 && html`<p class="note">${words}: ${listed(names, 20)}.</p>`;
}

/** `securityConfiguration.fastRoaming` becomes "fast roaming". */
export function fieldInWords(path: string): string {
  return path
    .replace(/^classic\.|\w+Configuration\./g, '')
    .replace(/([a-z\d])([A-Z])/g, '$1 $2')
    .replaceAll('_', ' ')
    .replaceAll('.', ': ')
    .toLowerCase()
    .replace(/\b(dhcp|dns|ip|ntp|poe|snmp|ssh|ssid|vlan|vpn|wan|wpa)\b/g, (word) =>
      word.toUpperCase(),
    );
}

/** "Wi-Fi network Staff", or "firewall policies" where the whole section is meant. */
export function objectInWords(
  sections: ConfigSection[],
  { section, name }: { section: string; name: string | null },
) {
  const [one = section, many = section] =
    sections.find((known) => known.name === section)?.resource.nouns ?? [];
  return name ? `${one} ${name}` : many;
}

const LONGEST_VALUE = 120;

export function valueInWords(value: unknown): string {
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  if (value === REDACTED) return 'hidden';
  if (Array.isArray(value))
    return truncate(value.map(valueInWords).join(', ') || 'none', LONGEST_VALUE);
  if (value === null || value === undefined || value === '') return 'not set';
  if (!isObject(value))
    return truncate(typeof value === 'string' ? value : JSON.stringify(value), LONGEST_VALUE);
  const fields = Object.entries(value).map(
    ([field, inner]) => `${fieldInWords(field)} ${valueInWords(inner)}`,
  );
  return valueInWords(fields);
}

export const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1);
