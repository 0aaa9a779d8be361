// A run as a person reads it before agreeing: the target, the load and the requests.
import type { Plan } from '../../tool/plan.ts';
import { counted } from '../../util/counted.ts';
import { REDACTED, scrub } from '../../util/redact.ts';
import { describeAuthentication } from './auth.ts';
import type { WrkInput } from './input.ts';
import { describeLoad } from './load.ts';
import type { LoadTest } from './prepare.ts';
import { isHarmlessHeader, previewPath } from './secrets.ts';
import { describeSkipped } from './skipped.ts';
import type { WeightedRequest } from './workload.ts';

export function planOf(run: LoadTest, input: WrkInput): Plan<LoadTest> {
  const { target, login, load, skipped, secrets } = run;
  const { origin, controller } = target;
  const requests = run.routes.map((route) => describeRoute(route, run));
  const weighted = requests.some(({ weight }) => weight !== requests[0]?.weight);
  const authentication =
    describeAuthentication(input) +
    (login ? ` at ${login.origin}${previewPath(login.path, secrets)}` : '') +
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
  const url = origin + previewPath(target.path, secrets);
  return {
    steps: [step],
    warnings: [...describeSkipped(skipped), ...run.warnings, ...(writes > 0 ? [repeats] : [])],
    preview: { url, ...load, authentication, requests, skipped },
  };
}

function describeRoute(
  { weight, template, variants, captures }: WeightedRequest,
  { target, secrets }: LoadTest,
) {
  const body = variants[0]?.body;
  const headers = Object.entries(template.headers).map(
    ([name, value]) => [name, isHarmlessHeader(name) ? scrub(value, secrets) : REDACTED] as const,
  );
  return {
    weight,
    method: template.method,
    url: target.origin + previewPath(template.path, secrets),
    headers: Object.fromEntries(headers),
    // Any field of a body may be a secret, so only its size is shown.
    body: body ? counted(body.length, 'byte') : null,
    variants: variants.length,
    captures: captures.map(({ variable }) => variable.name),
  };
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
