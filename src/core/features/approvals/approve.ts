// Applies an approved change as its requester, and keeps the outcome for them.
import { applyPlan, type Approval, openApprovals } from '../../pipeline/index.ts';
import type { Context } from '../../tool/context.ts';
import { EXIT, messageOf, toUnifiError, UnifiError } from '../../util/errors.ts';
import { REDACTED } from '../../util/redact.ts';
import type { JsonObject } from '../../util/values.ts';
import { asRequester } from './rights.ts';

interface AppliedApproval {
  approval: Approval;
  /** What the change created that is shown once. It is never stored. */
  secrets: JsonObject;
  exitCode: number;
}

export async function approve(pending: Approval, context: Context): Promise<AppliedApproval> {
  const store = await openApprovals(context);
  const approved = await store.decide(pending, 'approved');
  const finish = async (ending: Pick<Approval, 'state' | 'outcome'>) => {
    const approval = { ...approved, ...ending };
    // The approver must still get the result, which may hold a secret that is shown only once.
    await store.saveOutcome(approval).catch((error: unknown) => {
      context.runtime.warn(`The requester will not learn the outcome. ${messageOf(error)}`);
    });
    return approval;
  };

  let result: JsonObject = {};
  let exitCode: number = EXIT.ok;
  try {
    for (const call of pending.calls) {
      const options = { callId: call.id, onProgress: context.progress };
      ({ result, exitCode } = await applyPlan(asRequester(pending, context), call, options));
      if (exitCode !== EXIT.ok) break;
    }
  } catch (thrown) {
    const error = explain(toUnifiError(thrown), pending);
    await finish({ state: 'failed', outcome: { error: error.toJSON() } });
    throw error;
  }

  const secrets = Object.entries(result).filter(([field]) => pending.secretFields.includes(field));
  const kept = { ...result, ...Object.fromEntries(secrets.map(([field]) => [field, REDACTED])) };
  const state = exitCode === EXIT.ok ? 'applied' : 'failed';
  const approval = await finish({ state, outcome: { result: kept } });
  return { approval, secrets: Object.fromEntries(secrets), exitCode };
}

/** The pipeline's advice is for the requester, and it is the approver who reads it. */
function explain(error: UnifiError, { requester }: Approval): UnifiError {
  const { code, message, status, details } = error;
  const isRefusal = (code === 'auth' || code === 'forbidden') && status === undefined;
  if (code !== 'plan_changed' && !isRefusal) return error;
  const refused = `${requester.name} can no longer make this change. ${message}`;
  return new UnifiError(code, isRefusal ? refused : message, {
    hint: 'This approval is spent. If the change is still wanted, the client must ask again.',
    details,
    cause: error,
  });
}
