import { hash } from 'node:crypto';
import type { ControllerConfig } from '../../fleet/model.ts';

/** A controller in the words of a controllers file, less its secrets. */
export function describeController(name: string, config: ControllerConfig, url: string) {
  const auth = [config.hasApiKey && 'key', config.username && 'login'].filter(Boolean).join('+');
  return {
    name,
    display_name: config.displayName,
    type: config.type,
    url,
    auth,
    username: config.username,
    fingerprint: config.fingerprint,
    ca_sha256: config.ca && hash('sha256', config.ca),
    insecure: config.insecure,
    proxy: config.proxy,
    platform: config.platform,
    access_url: config.access?.url ?? null,
    access_fingerprint: config.access?.fingerprint ?? null,
    default_site: config.defaultSite,
    labels: config.labels,
    enabled: config.enabled,
  };
}
