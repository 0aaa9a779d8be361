// Checks a channel's address. No error quotes it, since it is a secret.
import { secretIn } from '../../../platform/files/text.ts';
import { isLoopback } from '../../../platform/http/address.ts';
import { invalid } from '../../../util/errors.ts';
import type { ChannelAddress, ChannelType } from './channel-type.ts';

export const PAGERDUTY_URL = 'https://events.pagerduty.com/v2/enqueue';

const GIVE_KEY = 'Give it with --key-env or --key-file.';

export function checkAddress(type: ChannelType, given: Partial<ChannelAddress>): ChannelAddress {
  const { url: text, to, from } = given;
  const key = given.key && cleanKey(type, given.key);
  if (text === undefined) {
    throw invalid(
      `This ${type} channel needs an address.`,
      'Give it with --url-env or --url-file.',
    );
  }
  const url = !/\s/.test(text) && URL.canParse(text) ? new URL(text) : undefined;
  if (type === 'email') checkMail(url, given);
  else {
    checkHttp(type, url, key);
    if (to ?? from) throw invalid('Only email takes --to and --from.', 'Leave them out.');
  }
  return { url: text, key, to, from };
}

/** A service's own key has no spaces, so it can be trimmed. A password or signing key may have some. */
function cleanKey(type: ChannelType, typed: string): string {
  const key = type === 'email' || type === 'webhook' ? secretIn(typed, 'The key') : typed.trim();
  if (key === '') throw invalid('The key is empty.', GIVE_KEY);
  return key;
}

function checkMail(url: URL | undefined, { key, to = [] }: Partial<ChannelAddress>): void {
  if (!url?.hostname || !['smtp:', 'smtps:'].includes(url.protocol)) {
    throw invalid(
      "That is not a mail server's address.",
      'Write it like smtp://USER:PASSWORD@mail.example.com:587, or with smtps:// for port 465.',
    );
  }
  if (to.length === 0) throw invalid('An email channel needs a recipient.', 'Give one with --to.');
  if (key !== undefined && !url.username) {
    throw invalid('A password needs a user.', 'Write the address like smtp://USER@HOST:587.');
  }
}

function checkHttp(type: ChannelType, url: URL | undefined, key: string | undefined): void {
  if (!url || !['https:', 'http:'].includes(url.protocol)) {
    throw invalid("That is not a web service's address.", 'Give the whole URL, from https:// on.');
  }
  if (url.protocol === 'http:' && !isLoopback(url.hostname)) {
    throw invalid(
      'That address would send alerts unencrypted.',
      'Use https://. Plain HTTP is accepted for loopback only.',
    );
  }
  if (type === 'ntfy' && !/\/[\w-]{1,64}$/.test(url.pathname)) {
    throw invalid('An ntfy address ends with its topic.', 'Write it like https://ntfy.sh/TOPIC.');
  }
  if (type === 'pagerduty' && key === undefined) {
    throw invalid("A PagerDuty channel needs its service's integration key.", GIVE_KEY);
  }
  if (key === undefined || type === 'webhook') return;
  if (type === 'slack' || type === 'teams') {
    throw invalid(`A ${type} channel takes no key.`, 'Leave it out: the address is the secret.');
  }
  if (!/^[!-~]+$/.test(key)) {
    throw invalid('The key holds spaces or characters that no key has.', 'Copy it again.');
  }
}
