// The names that enuno/unifi-mcp-server gives to a controller's settings.
import * as z from 'zod';
import type { Controller } from '../../fleet/model.ts';
import { parseAddress } from '../../platform/http/address.ts';
import { UnifiError } from '../../util/errors.ts';

const text = (description: string) => z.string().trim().max(2048).describe(description);

export const compatibleFields = z
  .object({
    api_type: z.enum(['local', 'cloud', 'cloud-v1', 'cloud-ea']).describe('Another name for type'),
    local_host: text('The host of url'),
    local_port: z.int().min(1).max(65_535).describe('The port of url'),
    local_verify_ssl: z.boolean().describe('The opposite of insecure'),
    cloud_api_url: text('Another name for url, on a cloud account'),
  })
  .partial();

type CompatibleFields = z.output<typeof compatibleFields>;

/** Our own fields that those stand for. */
interface OwnFields {
  type?: 'local' | 'cloud' | undefined;
  url?: string | undefined;
  insecure?: boolean | undefined;
}

/** Folds the compatible spellings into our own. */
export function unifyFields<Input extends OwnFields & CompatibleFields>(
  input: Input,
  existing?: Controller,
) {
  const { api_type, local_host, local_port, local_verify_ssl, cloud_api_url, ...own } = input;
  const cloud = api_type ? api_type !== 'local' : cloud_api_url !== undefined || undefined;
  const type: OwnFields['type'] = cloud === undefined ? undefined : cloud ? 'cloud' : 'local';
  const before = existing && new URL(existing.url);
  const host = local_host ?? (local_port === undefined ? undefined : before?.hostname);
  const port = local_port ?? (Number(before?.port) || undefined);
  const address = host === undefined ? cloud_api_url : parseAddress(host, port);
  const insecure = local_verify_ssl === undefined ? undefined : !local_verify_ssl;
  return {
    ...own,
    type: agreed<OwnFields['type']>('type', own.type, type),
    url: agreed<string>('url', own.url, address),
    insecure: agreed<boolean>('insecure', own.insecure, insecure),
  };
}

function agreed<T>(name: string, own: T | undefined, compatible: T | undefined): T | undefined {
  if (own === undefined || compatible === undefined || own === compatible) return own ?? compatible;
  throw new UnifiError(
    'invalid_input',
    `${name} is given twice, under two names, and they differ.`,
    {
      hint: `Give ${name} alone.`,
    },
  );
}
