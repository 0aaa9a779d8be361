// Objects from before the Integration API, such as migrated firewall policies, have no id in it.
import type { Reply } from '../../server/messages.ts';

/** The reply without these ids: an object loses its `id`, and a list of ids has null. */
export function hidingIds(reply: Reply, ids: string[] = []): Reply {
  if (ids.length === 0 || reply.body === undefined) return reply;
  const hide = (key: string, value: unknown) => {
    if (typeof value !== 'string' || !ids.includes(value)) return value;
    return key === 'id' ? undefined : null;
  };
  return { ...reply, body: JSON.parse(JSON.stringify(reply.body, hide)) };
}
