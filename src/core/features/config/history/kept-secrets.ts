// Keeps a restore from putting back an old secret, which may have been changed because it leaked.
import { setAt } from '../../../resources/edits.ts';
import { secretsIn } from '../../../util/redact.ts';
import type { JsonObject } from '../../../util/values.ts';
import {
  type CapturedObject,
  type CapturedSection,
  differingPaths,
  titleOfObject,
} from '../capture.ts';
import { pairObjects } from './changes.ts';

const HINT = 'To put back the old value, add --restore-secrets.';

/** The snapshot with today's secrets in the objects that still exist, and what that leaves as it is. */
export function withCurrentSecrets(then: CapturedSection, now: CapturedSection) {
  const kept: { name: string; reason: string }[] = [];
  const replacements = new Map<CapturedObject, CapturedObject>();
  for (const { before, after } of pairObjects(then.objects, now.objects).pairs) {
    if (!after) continue;
    const changed = differingPaths(before.settings, after.settings).filter(losesSecret);
    if (changed.length === 0) continue;
    const name = titleOfObject(after);
    const fields = changed.map(({ field }) => field).join(', ');
    if (changed.some(({ to }) => to === null)) {
      // The old settings, such as a security mode, may not work without the secret that is gone.
      replacements.set(before, after);
      kept.push({ name, reason: `It is left as it is, since it would need ${fields}. ${HINT}` });
    } else {
      const settings = changed.reduce<unknown>(
        (all, { field, to }) => setAt(all, field.split('.'), to),
        before.settings,
      ) as JsonObject;
      replacements.set(before, { ...before, settings });
      kept.push({ name, reason: `The current secret is kept in ${fields}. ${HINT}` });
    }
  }
  const objects = then.objects.map((object) => replacements.get(object) ?? object);
  return { snapshot: { ...then, objects }, kept };
}

function losesSecret({ field, from, to }: { field: string; from: unknown; to: unknown }): boolean {
  const current = secretsIn({ [field]: to });
  return secretsIn({ [field]: from }).some((secret) => !current.includes(secret));
}

/** The deleted objects that can only be made again with the secrets that they had. */
export function deletedWithSecrets(then: CapturedSection, now: CapturedSection): string[] {
  return pairObjects(then.objects, now.objects)
    .pairs.filter(({ before, after }) => !after && secretsIn(before.settings).length > 0)
    .map(({ before }) => titleOfObject(before));
}
