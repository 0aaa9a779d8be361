// Whether a request asks about something, or asks for a change.
import { normalise } from './terms.ts';
import { CHANGE_VERBS } from './vocabulary.ts';
import { wordsOf } from './words.ts';

/** `look` is an order to show something, which a few changes also are: "show a message". */
export type Intent = 'question' | 'look' | 'change' | 'unclear';

const anyOf = (phrases: string) => `(${phrases.split(', ').join('|')})\\b`;
const verbs = [...CHANGE_VERBS.flat(2), 'test', 'run', 'throttle'].join(', ');

/** Shaped like a question, but what follows it is an order. */
const POLITE = new RegExp(
  `^(${anyOf(
    'please, hey, hi, ok, so, and, then, just, now, (can|could|would|will) (you|i|we), ' +
      'how (do|can|would|should) (i|we|you), how to, is there a way to, is it possible to, ' +
      '(what|which) (is the )?(tool|command)( to| for| can| will)?, i (want|need|would like) to, do (?=an? )',
  )} ?)+`,
);
const QUESTION = new RegExp(
  `^${anyOf(
    'who, whose, what, which, where, when, why, how, whether, is, are, am, was, were, does, ' +
      'do(?! not), did, has, have, any, anything, anyone, anybody, can',
  )}`,
);
const LOOK = new RegExp(
  `^${anyOf('show, list, tell me, give me (an? )?(list|overview|summary|all|the|details), check, look, find, see, view, know, pull up, review, compare')}`,
);
const STARTS_WITH_VERB = new RegExp(`^${anyOf(verbs)}`);
const HAS_VERB = new RegExp(
  `\\b${anyOf(`${verbs}, (turn|switch|take|shut) .* (on|off|out|down)`)}`,
);

export function intentOf(request: string): Intent {
  const clauses = normalise(request)
    .split(/[,;:?!]|\.\s/)
    .map((clause) => wordsOf(clause).join(' ').replace(POLITE, ''));
  const some = (pattern: RegExp) => clauses.some((clause) => pattern.test(clause));
  // "Is it down? Restart it" ends in an order.
  const last = clauses.findLast(Boolean) ?? '';
  if (STARTS_WITH_VERB.test(last) && !LOOK.test(last)) return 'change';
  if (some(QUESTION)) return 'question';
  if (some(LOOK)) return 'look';
  return some(HAS_VERB) ? 'change' : 'unclear';
}
