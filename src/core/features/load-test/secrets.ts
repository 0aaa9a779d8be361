// Which parts of a load test may be secret: a preview hides them, and wrk may not expose them.
import { isSecretField, REDACTED, redact, scrub, secretsIn } from '../../util/redact.ts';
import type { WrkInput } from './input.ts';
import { jsonIn } from './request.ts';
import { isIdVariable, variablesIn } from './template.ts';
import type { WeightedRequest } from './workload.ts';

/** Any other header may be a credential, whatever it is called. */
export const isHarmlessHeader = (name: string) =>
  /^(accept(-\w+)?|cache-control|connection|content-type|host|user-agent)$/i.test(name);

/** Whether a request may hold a credential, apart from the run's own authentication. */
export function mayHoldCredential({ template }: WeightedRequest): boolean {
  const { path, headers, body } = template;
  const fields = typeof body === 'string' ? (jsonIn(body) ?? `?${body}`) : body;
  return (
    !Object.keys(headers).every(isHarmlessHeader) ||
    variablesIn(template).some(isSecretField) ||
    secretsIn([path, fields]).length > 0
  );
}

/** The values that were given as secrets, to be hidden wherever else they stand. */
export function givenSecrets(input: WrkInput, routes: WeightedRequest[]): string[] {
  const { bearer, basic_password, api_key, login_body = '', vars = {} } = input;
  const headerValues = routes
    .flatMap(({ variants }) => Object.entries(variants[0]?.headers ?? {}))
    .flatMap(([name, value]) => (isHarmlessHeader(name) ? [] : value));
  const credentials = [bearer, api_key, ...headerValues].flatMap((value) => value?.trim() ?? []);
  const loginFields = jsonIn(login_body) ?? [...new URLSearchParams(login_body).values()];
  return [
    ...credentials,
    // Without a scheme, such as `Bearer`.
    ...credentials.map((value) => value.replace(/^\S+\s+/, '')),
    ...textsIn([basic_password, loginFields]),
    ...textsIn(Object.entries(vars).map(([name, value]) => (isIdVariable(name) ? [] : value))),
  ];
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value)];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A query keeps only its names and `{{variables}}`, since a key can have any name. */
export function previewPath(path: string, secrets: string[]): string {
  const hideValue = (parameter: string) =>
    parameter.replace(/^([^=]*=)?(.+)$/s, (whole, name: string | undefined, value: string) =>
      /^\{\{[^{}]*\}\}$/.test(value) ? whole : `${name ?? ''}${REDACTED}`,
    );
  return redact(scrub(path, secrets)).replace(/(?<=\?).*/s, (query) =>
    query.split('&').map(hideValue).join('&'),
  );
}
