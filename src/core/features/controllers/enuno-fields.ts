import type { Controller } from '../../fleet/model.ts';
import { parseAddress } from '../../platform/http/address.ts';
import { UnifiError } from '../../util/errors.ts';
import type { CompatibleFields, ControllerFields } from './fields.ts';

/** Folds the compatible spellings into our own. */
export function unifyFields(
  input: ControllerFields & CompatibleFields,
  existing?: Controller,
): ControllerFields {
  const { api_type, local_host, local_port, local_verify_ssl, cloud_api_url, ...own } = input;
  const cloud = api_type ? api_type !== 'local' : cloud_api_url !== undefined || undefined;
  const type = cloud === undefined ? undefined : cloud ? 'cloud' : 'local';
  const before = existing && new URL(existing.url);
  const host = local_host ?? (local_port === undefined ? undefined : before?.hostname);
  const port = local_port ?? (Number(before?.port) || undefined);
  const address = host === undefined ? cloud_api_url : parseAddress(host, port);
  const insecure = local_verify_ssl === undefined ? undefined : !local_verify_ssl;
  return {
    ...own,
    type: agreed('type', own.type, type),
    url: agreed('url', own.url, address),
    insecure: agreed('insecure', own.insecure, insecure),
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
