// Rewrites the usual spellings that oclif's parser would refuse.
import type { Command } from '@oclif/core';
import { choiceSpelled } from '../core/util/spelling.ts';
import { SORT_VALUE } from './sort-flag.ts';

/** `--output JSON` becomes `--output json`, and `--sort -cpu` becomes `--sort cpu:desc`. */
export function respell(argv: string[], flags: Command.Class['flags']): string[] {
  const valueFor = (typed: string, value: string) => {
    const flag = Object.entries(flags).find(
      ([name, { char }]) => typed === `--${name}` || (char && typed === `-${char}`),
    )?.[1];
    if (flag?.type !== 'option') return value;
    if (flag.helpValue === SORT_VALUE) return value.replace(/^-(\w[^,]*)/, '$1:desc');
    return choiceSpelled(value, flag.options ?? []) ?? value;
  };
  return argv.map((word, index) => {
    const [, name, value] = /^(--[\w-]+)=(.*)$/.exec(word) ?? [];
    return name && value
      ? `${name}=${valueFor(name, value)}`
      : valueFor(argv[index - 1] ?? '', word);
  });
}
