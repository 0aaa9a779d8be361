// oclif's own function for bash offers nothing once a line has an argument or a flag, not even a
// file's name. This one takes its place, and also knows each flag's choices and the controllers.
import type { Command, Config } from '@oclif/core';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Only `case`, since the bash of macOS has no associative arrays. */
const script = (next: string, flags: string, values: string) => `#!/usr/bin/env bash

_unifi_next() { case "$1" in
${next}
esac; }

_unifi_flags() { case "$1" in
${flags}
esac; }

_unifi_values() { case "$1" in
${values}
esac; }

_unifi_autocomplete() {
  local current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD-1]}"
  local command=unifi word words demo= open=1
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == --demo ]]; then demo=--demo
    elif [[ $open && " $(_unifi_next "$command") " == *" $word "* ]]; then command+=" $word"
    else open=
    fi
  done
  if [[ $current == -* ]]; then words="$(_unifi_flags "$command") --help"
  elif [[ $previous == -c || $previous == --controller ]] ||
    [[ $open && $command =~ ^unifi\\ (doctor|controller\\ (use|update|trust|remove))$ ]]; then
    words=$("$1" controller list $demo --output csv --fields name 2>/dev/null | tail -n +2)
  elif [[ $open ]]; then words=$(_unifi_next "$command")
  else words=$(_unifi_values "$command $previous")
  fi
  COMPREPLY=()
  while read -r word; do
    [[ $word && $word == "$current"* ]] && COMPREPLY+=("$word")
  done <<< "\${words// /$'\\n'}"
  return 0
}

complete -o default -F _unifi_autocomplete unifi
`;

export async function writeBashCompletion(config: Config): Promise<void> {
  const next = new Map<string, string[]>();
  const flags = new Map<string, string[]>();
  const values = new Map<string, readonly string[]>();
  for (const command of config.commands.filter(({ hidden }) => !hidden)) {
    let line = 'unifi';
    for (const word of command.id.split(':')) {
      next.set(line, [...(next.get(line) ?? []), word]);
      line += ` ${word}`;
    }
    const own = Object.values(command.flags);
    flags.set(line, own.flatMap(spellingsOf));
    for (const flag of own) {
      for (const spelling of [`--${flag.name}`, ...(flag.char ? [`-${flag.char}`] : [])]) {
        values.set(`${line} ${spelling}`, choicesOf(flag));
      }
    }
  }
  const path = join(config.cacheDir, 'autocomplete', 'functions', 'bash', `${config.bin}.bash`);
  await writeFile(path, script(cases(next), cases(flags), cases(values)));
}

function spellingsOf(flag: Command.Flag.Cached): string[] {
  const negated = flag.type === 'boolean' && flag.allowNo ? [`--no-${flag.name}`] : [];
  return [`--${flag.name}`, ...negated];
}

function choicesOf(flag: Command.Flag.Cached): readonly string[] {
  if (flag.type !== 'option') return [];
  const listed = String(flag.helpValue ?? '');
  return flag.options ?? (/^[\w-]+(\|[\w-]+)+$/.test(listed) ? listed.split('|') : []);
}

function cases(words: Map<string, readonly string[]>): string {
  return [...words]
    .filter(([, list]) => list.length > 0)
    .map(([key, list]) => `  '${key}') echo '${[...new Set(list)].join(' ')}' ;;`)
    .join('\n');
}
