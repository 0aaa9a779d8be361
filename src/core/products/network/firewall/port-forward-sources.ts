// Who may use a port forward. Its `src` limits nothing unless `src_limiting_enabled` is set too.
import type { EditedObject } from '../../../resources/write-spec.ts';
import type { JsonObject } from '../../../util/values.ts';
import { addressBounds } from '../addresses.ts';

const byGroup = (forward: JsonObject) => forward.src_limiting_type === 'firewall_group';

export function isLimited(forward: JsonObject): boolean {
  const source = byGroup(forward) ? forward.src_firewall_group_id : forward.src;
  return forward.src_limiting_enabled === true && Boolean(source) && source !== 'any';
}

/** "All but" some addresses, or a source as wide as a /7, is no real limit. */
export function isOpenToAll(forward: JsonObject): boolean {
  if (forward.enabled === false) return false;
  if (!isLimited(forward)) return true;
  if (byGroup(forward)) return false;
  const [first = '', last = first] = String(forward.src).split('-');
  return first.startsWith('!') || addressBounds(last)[1] - addressBounds(first)[0] >= 2 ** 24;
}

/** `any`, the addresses, or `group ID`. */
export function allowedFrom(forward: JsonObject): string {
  if (!isLimited(forward)) return 'any';
  return byGroup(forward) ? `group ${String(forward.src_firewall_group_id)}` : String(forward.src);
}

/** Sets the limiting fields to match the source that was given, by flag, `set` or `input`. */
export function withLimitingFields({ wanted, current, gives }: EditedObject): JsonObject {
  // What `get` printed gives every field, so there only one that differs is a request.
  const isRequested = (field: string) =>
    gives(field) && (wanted[field] !== current?.shown[field] || !gives('src_limiting_enabled'));
  const limitedBy = (type: string) => ({
    ...wanted,
    src_limiting_enabled: true,
    src_limiting_type: type,
  });

  const group = isRequested('src_firewall_group_id') && Boolean(wanted.src_firewall_group_id);
  const copiesGroup = group && byGroup(wanted) && gives('src_limiting_type');
  if (isRequested('src') && wanted.src !== 'any' && !copiesGroup) return limitedBy('ip');
  if (group) return limitedBy('firewall_group');
  return isRequested('src') ? { ...wanted, src_limiting_enabled: false } : wanted;
}
