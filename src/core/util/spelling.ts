import * as z from 'zod';

/** Ignores case, and the separators between words. A leading minus is kept: it is a sign. */
const spellingKey = (word: unknown) =>
  String(word)
    .trim()
    .toLowerCase()
    .replace(/(?<=.)[\s_/-]+/g, '');

/** The choice that `typed` spells: the vendor writes `TCP_UDP` where a person types `tcp-udp`. */
export function choiceSpelled<Choice>(typed: string, choices: readonly Choice[]) {
  const key = spellingKey(typed);
  return choices.find((one) => one === typed) ?? choices.find((one) => spellingKey(one) === key);
}

const yesOrNo = z.stringbool();

/** Reads true, yes, on, 1 and their opposites. Undefined for any other text. */
export const booleanIn = (text: string) => yesOrNo.safeParse(text).data;
