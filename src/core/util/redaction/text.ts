// Finds the secrets inside a text, by position, so that every other byte can stay as it is.
// Each pattern must run in linear time: texts come from outside, and may be megabytes long.
import { assignedSecrets } from './assignments.ts';
import { jsonSecrets } from './json-text.ts';
import { type FieldOrigin, isSecretValue, REDACTED, secrecyOf } from './names.ts';
import { type Span, spanAt } from './span.ts';

const SHAPE_HINT =
  /:\/\/|Bearer |Basic |-----BEGIN |<(?:auth-|http-|key>|pkcs|tls-)|eyJ|umcp_|gh[oprsu]_|_pat_|glpat-|xox|sk[-_]/;
/** Most strings are names, ids, times and MAC addresses. This one test passes over them. */
const WORTH_SEARCHING = new RegExp(`[="]|</|[g-zG-Z' \\t][deDE]?\\d?:|${SHAPE_HINT.source}`);
const SHORTEST_SEARCHED = 6;
/** JSON within a JSON string, and so on. Anything deeper is hidden whole. */
const DEEPEST_NESTING = 8;

/** In each, the group named `secret` ends the match. */
const SECRET_SHAPES = [
  /:\/\/[^\s/:"]*:(?<secret>[^\s/"]+)(?=@)/g,
  /rtsp[sx]?:\/\/[^\s/"]+\/(?<secret>[^\s?"']+)/gi,
  /sdns:\/\/(?<secret>[\w-]+)/g,
  /\b(?:Bearer|Basic) (?<secret>(?=[a-zA-Z_.~+/-]*[\d=])[\w.~+/=-]{16,})/g,
  // A PEM private key or an OpenVPN static key, even one that is cut short.
  /-----BEGIN [\w ]{0,20}(?:PRIVATE KEY|Static key)[\w ]{0,10}-----(?:\s|\\[rn]){0,80}(?<secret>[\w+/][^"'`<-]*(?:-(?!----)[^"'`<-]*){0,8})/g,
  // OpenVPN's inline credentials.
  /<(?:auth-user-pass|http-proxy-user-pass|pkcs12|tls-auth|tls-crypt(?:-v2)?)>\s*(?<secret>[^<\s][^<]*)/g,
  /<key>\r?\n(?<secret>[^<\s][^<]*)/g,
  // A JWT, and tokens whose issuers give them a prefix: ours, GitHub's, GitLab's, Slack's and `sk-`.
  /(?<![\w-])(?<secret>eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,})/g,
  /(?<![\w-])(?<secret>(?:umcp_|gh[oprsu]_|github_pat_|glpat-|xox[abp]-|sk-|sk_live_)(?=[a-z_-]*[\dA-Z])[\w-]{20,})/g,
];
const QUERY_PARAMETER = /[?&](?<name>[\w-]+)=(?<secret>[^\s&#"']+)/g;
const XML_ELEMENT = /<(?<name>[\w:-]+)>(?<secret>[^<\r\n]+)(?=<\/)/g;

/** The text with each of its secrets replaced by what `hide` returns for it. */
export function replaceSecrets(
  text: string,
  origin: FieldOrigin,
  hide: (span: Span) => string,
): string {
  if (!isWorthSearching(text)) return text;
  let replaced = '';
  let end = 0;
  for (const span of secretSpans(text, origin, 0)) {
    replaced += text.slice(end, span.start) + hide(span);
    end = span.end;
  }
  return end === 0 ? text : replaced + text.slice(end);
}

function isWorthSearching(text: string): boolean {
  return text.length >= SHORTEST_SEARCHED && WORTH_SEARCHING.test(text);
}

/** In order, and not overlapping. */
function secretSpans(text: string, origin: FieldOrigin, depth: number): Span[] {
  if (!isWorthSearching(text)) return [];
  if (depth > DEEPEST_NESTING) return [spanAt(0, text)];
  const inJson = jsonSecrets(text, origin, (inner) => secretSpans(inner, origin, depth + 1));
  return inJson ?? merged([...shapedSecrets(text, origin), ...assignedSecrets(text, origin)]);
}

function shapedSecrets(text: string, origin: FieldOrigin): Span[] {
  const patterns = [
    ...(SHAPE_HINT.test(text) ? SECRET_SHAPES : []),
    ...(text.includes('=') ? [QUERY_PARAMETER] : []),
    ...(text.includes('</') ? [XML_ELEMENT] : []),
  ];
  const spans = [];
  for (const pattern of patterns) {
    for (const { 0: whole, index, groups: { name, secret = '' } = {} } of text.matchAll(pattern)) {
      const secrecy = name === undefined ? 'secret' : secrecyOf(name, origin);
      if (!isSecretValue(secret, secrecy, origin)) continue;
      spans.push(spanAt(index + whole.length - secret.length, secret.trimEnd()));
    }
  }
  return spans;
}

function merged(spans: Span[]): Span[] {
  const apart: Span[] = [];
  for (const span of spans.sort((one, other) => one.start - other.start || other.end - one.end)) {
    const last = apart.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else if (span.secret !== REDACTED) apart.push(span);
  }
  return apart;
}
