// Judges a secret. The verdict is one of a few fixed words, so it gives away no part of it.
export type PasswordStrength = 'guessable' | 'short' | 'adequate' | 'hidden';

const COMMON_WORDS =
  /password|passwort|welcome|letmein|changeme|qwerty(uiop)?|asdfgh(jkl)?|abcdefg?h?|iloveyou|internet|wireless|wifi|guest|admin|secret|ubnt|ubiquiti|unifi/g;
const DIGIT_RUN = '01234567890123456789';
/** What people add to a word to satisfy a rule, such as a year and a mark. */
const MOST_DECORATION = 6;

const lettersOf = (text: string) => text.toLowerCase().replace(/\P{L}/gu, '');

function isGuessable(secret: string, publicNames: string[]): boolean {
  if (/^(.{1,4})\1+$/.test(secret) || DIGIT_RUN.includes(secret)) return true;
  const plain = secret.toLowerCase().replace(/p[a@4][s$5]{2}w[o0]rd/g, 'password');
  const others = plain.replace(/\p{L}/gu, '');
  const words = publicNames.map(lettersOf).filter(Boolean);
  const rest = words.reduce((left, word) => left.replaceAll(word, ''), lettersOf(plain));
  return (
    others !== plain &&
    rest.replace(COMMON_WORDS, '') === '' &&
    (others.length <= MOST_DECORATION || DIGIT_RUN.includes(others))
  );
}

/** `publicNames` are what an attacker can see and would try, such as the SSID. */
export function strengthOf(
  secret: string | null,
  shortest: number,
  publicNames: string[],
): PasswordStrength {
  if (secret === null || /^[*•]+$/.test(secret)) return 'hidden';
  if (isGuessable(secret, publicNames)) return 'guessable';
  return secret.length < shortest ? 'short' : 'adequate';
}
