// Just after a network is made or deleted, a console may refuse any request at all.
import { Refusal, type Reply, type Request } from '../../server/messages.ts';
import { slot } from '../../state/slot.ts';
import type { Console } from '../../state/types.ts';
import type { ConsoleContext } from '../context.ts';

const settlingOf = slot<Console, { refusals: number }>('network-settling', () => ({ refusals: 0 }));

export function whileNetworksSettle(
  { method, path }: Request,
  { console, faults }: ConsoleContext,
  answer: () => Reply,
): Reply {
  if (!faults.refusalsAfterNetworkChange) return answer();
  const settling = settlingOf(console);
  if (settling.refusals > 0) {
    settling.refusals--;
    throw new Refusal(422, 'Configured network does not exist');
  }
  const reply = answer();
  if (['POST', 'DELETE'].includes(method) && path.includes('/networks')) {
    settling.refusals = faults.refusalsAfterNetworkChange;
  }
  return reply;
}
