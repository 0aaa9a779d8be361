// A run as a person reads it before agreeing: the target, the load and the requests.
import type { Plan } from '../../tool/plan.ts';
import { counted } from '../../util/counted.ts';
import { redact, REDACTED } from '../../util/redact.ts';
import { describeAuthentication } from './auth.ts';
import type { WrkInput } from './input.ts';
import { describeLoad } from './load.ts';
import type { LoadTest } from './prepare.ts';
import { jsonIn } from './request.ts';
import { describeSkipped } from './skipped.ts';
import type { WeightedRequest } from './workload.ts';

/** Any other header may be a credential, whatever it is called. */
const HARMLESS_HEADER = /^(accept(-\w+)?|cache-control|connection|content-type|host|user-agent)$/i;
const LONGEST_BODY = 200;

export function planOf(run: LoadTest, input: WrkInput): Plan<LoadTest> {
  const { target, login, load, skipped } = run;
  const { origin, controller } = target;
  const requests = run.routes.map((route) => describeRoute(route, origin));
  const weighted = requests.some(({ weight }) => weight !== requests[0]?.weight);
  const authentication =
    describeAuthentication(input) +
    (login ? ` at ${login.origin}${login.path}` : '') +
    (input.login_renew_every ? `, renewed every ${input.login_renew_every} s` : '');
  const facts = [
    ['authentication', authentication],
    ...requests.map((request, index) => [`request ${index + 1}`, lineOf(request, weighted)]),
  ] as const;
  const step = {
    summary: `Load test ${origin}, with ${describeLoad(load)}`,
    target: {
      ...(controller && { controller: controller.name }),
      name: controller?.name ?? new URL(origin).host,
    },
    diff: facts.map(([field, to]) => ({ field, from: null, to })),
    precondition: controller?.revision,
    data: run,
  };
  const writes = requests.filter(({ method }) => method !== 'GET' && method !== 'OPTIONS').length;
  const repeats = `${counted(writes, 'request')} may change data, and will be sent many times over.`;
  return {
    steps: [step],
    warnings: [...describeSkipped(skipped), ...run.warnings, ...(writes > 0 ? [repeats] : [])],
    preview: { url: run.url, ...load, authentication, requests, skipped },
  };
}

function describeRoute({ weight, template, variants, captures }: WeightedRequest, origin: string) {
  const headers = Object.entries(template.headers).map(
    ([name, value]) => [name, HARMLESS_HEADER.test(name) ? value : REDACTED] as const,
  );
  return {
    weight,
    method: template.method,
    url: redact(origin + template.path),
    headers: Object.fromEntries(headers),
    body: describeBody(template.body, variants[0]?.body),
    variants: variants.length,
    captures: captures.map(({ variable }) => variable.name),
  };
}

/** Only in JSON can secrets be told from the rest, so of any other body only the size is shown. */
function describeBody(written: unknown, sent: Buffer | undefined): string | null {
  if (!sent) return null;
  const value = typeof written === 'string' ? jsonIn(written) : written;
  if (typeof value !== 'object') return counted(sent.length, 'byte');
  const text = JSON.stringify(redact(value));
  return text.length > LONGEST_BODY ? `${text.slice(0, LONGEST_BODY)}…` : text;
}

function lineOf(request: ReturnType<typeof describeRoute>, weighted: boolean): string {
  const { method, url, weight, variants, headers, body, captures } = request;
  const notes = [
    weighted && `weight ${weight}`,
    variants > 1 && counted(variants, 'variant'),
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    body !== null && `body ${body}`,
    captures.length > 0 && `captures ${captures.join(', ')}`,
  ].filter(Boolean);
  return `${method} ${url}${notes.length > 0 ? ` (${notes.join('; ')})` : ''}`;
}
