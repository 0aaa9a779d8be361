// Turns text into the terms that the search index holds: stems, and their synonyms.
import { stemmer } from 'stemmer';
import { groupBy } from '../../../util/lists.ts';
import { glossChinese } from './chinese.ts';
import { CHANGE_VERBS, OTHER_WORDS, STOP_WORDS } from './vocabulary.ts';
import { wordsOf } from './words.ts';

/** One term that a word may stand for, and how surely, from 0 to 1. */
export interface Sense {
  term: string;
  weight: number;
}

export interface QueryWord {
  /** Absent for a stop word, which counts only as part of a phrase. */
  literal: Sense | undefined;
  synonyms: Sense[];
}

const SYNONYM_WEIGHT = 0.8;
/** In "access point", neither word keeps much of its own meaning. */
const IN_PHRASE_WEIGHT = 0.6;
const LONGEST_PHRASE = 4;
/** These may follow their verb at a distance: "turn the guest wifi off". */
const PARTICLES = new Set(['on', 'off', 'out', 'back', 'up', 'down', 'away', 'from']);
const FURTHEST_PARTICLE = 6;

/** An address says what kind of thing is meant, and its characters say nothing. */
const REWRITES: [RegExp, string][] = [
  [/\b[\da-f]{2}([:-][\da-f]{2}){5}\b/gi, 'mac'],
  [/\b\d{1,3}(\.\d{1,3}){3}\b/g, 'ip address'],
  [/\b(?!ui\.com)[\w-]{1,63}\.(lan|local|corp|home|internal|com|net|org|io)\b/gi, 'hostname'],
  [/\bcan['’]?t\b/gi, 'cannot'],
  [/n['’]t\b/gi, ' not'],
  [/\b(who|what|where|how|it|that|there)['’]?s\b/gi, '$1 is'],
  [/['’](s|re|ve|ll|d|m)\b/gi, ''],
];

export const stemsOf = (text: string) => wordsOf(text).map(stemmer);

const SYNONYMS = groupBy(
  [...CHANGE_VERBS, ...OTHER_WORDS].flatMap(([word, phrases]) =>
    phrases.map((phrase) => ({ phrase: stemsOf(phrase).join(' '), term: stemmer(word) })),
  ),
  ({ phrase }) => phrase,
);

const synonymsOf = (stems: string[], weight: number): Sense[] =>
  (SYNONYMS.get(stems.join(' ')) ?? []).map(({ term }) => ({ term, weight }));

/** English with its contractions spelt out, and its addresses replaced by their kind. */
export function normalise(text: string): string {
  return REWRITES.reduce(
    (result, [pattern, replacement]) => result.replace(pattern, replacement),
    glossChinese(text.normalize('NFKC')),
  );
}

/** The stems of a tool's own text, less stop words. */
export function termsOf(text: string): string[] {
  return wordsOf(glossChinese(text))
    .filter((word) => !STOP_WORDS.has(word))
    .map(stemmer);
}

/** The words of a request that mean something, each with the terms that it may stand for. */
export function queryWordsOf(request: string): QueryWord[] {
  const words = wordsOf(normalise(request));
  const stems = words.map(stemmer);
  const phrases = phrasesIn(words, stems);
  return words
    .map((word, at) => {
      const weight = phrases.some(({ covers }) => covers.includes(at)) ? IN_PHRASE_WEIGHT : 1;
      const term = stemmer(word);
      return {
        literal: STOP_WORDS.has(word) ? undefined : { term, weight },
        synonyms: [
          ...synonymsOf([term], SYNONYM_WEIGHT * weight),
          ...phrases.filter(({ head }) => head === at).flatMap(({ senses }) => senses),
        ],
      };
    })
    .filter(({ literal, synonyms }) => literal ?? synonyms.length > 0);
}

interface Phrase {
  /** The positions of its words. */
  covers: number[];
  /** The position of the word that carries its senses, so that the phrase counts once. */
  head: number;
  senses: Sense[];
}

function phrasesIn(words: string[], stems: string[]): Phrase[] {
  const candidates = words.flatMap((_, start) => {
    const following = [...words.keys()].slice(start + 1, start + 1 + FURTHEST_PARTICLE);
    const adjacent = following
      .slice(0, LONGEST_PHRASE - 1)
      .map((_, more) => [start, ...following.slice(0, more + 1)]);
    const split = following.slice(1).filter((at) => isParticle(words, at));
    return [...adjacent, ...split.map((particle) => [start, particle])];
  });
  return candidates.flatMap((covers) => {
    const senses = synonymsOf(
      covers.map((at) => stems[at] ?? ''),
      1,
    );
    const head = covers.find((at) => !STOP_WORDS.has(words[at] ?? '')) ?? Math.min(...covers);
    return senses.length > 0 ? [{ covers, head, senses }] : [];
  });
}

/** Before another word, "on" is far more often a preposition. */
function isParticle(words: string[], at: number): boolean {
  const word = words[at] ?? '';
  return word === 'on' ? at === words.length - 1 || words[at - 1] === 'back' : PARTICLES.has(word);
}
