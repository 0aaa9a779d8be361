// oclif's own function for bash offers nothing once a line has an argument or a flag, not even a
// file's name. This one takes its place, and also knows each flag's choices, and the names of
// controllers and sites.
import type { Command, Config } from '@oclif/core';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

/** Only `case`, since the bash of macOS has no associative arrays. */
const script = (
  next: string,
  flags: string,
  values: string,
  argument: string,
) => `#!/usr/bin/env bash

_unifi_next() { case "$1" in
${next}
esac; }

_unifi_flags() { case "$1" in
${flags}
esac; }

_unifi_argument() { case "$1" in
${argument}
esac; }

_unifi_values() { case "$1" in
${values}
esac; }

# Offers names, escaped for the quote that is open, so that bash never runs part of one.
_unifi_names() {
  local typed="$1" quote= name
  shift
  if [[ $typed == [\\"\\']* ]]; then quote="\${typed:0:1}"; typed="\${typed:1}"
  else typed="\${typed//\\\\/}"
  fi
  while IFS= read -r name; do
    [[ $name == "$typed"* ]] || continue
    if [[ ! $quote ]]; then printf -v name %q "$name"
    elif [[ $name == *[\\"\\'\\$\\\`\\\\!]* ]]; then continue
    fi
    COMPREPLY+=("$name")
  done < <("$@" 2>/dev/null)
}

_unifi_autocomplete() {
  local current="\${COMP_WORDS[COMP_CWORD]}" previous="\${COMP_WORDS[COMP_CWORD-1]}"
  local command=unifi word before= words= names= open=1 scope=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    if [[ $word == --demo || $word == --local ]]; then scope+=("$word")
    elif [[ $before == -c || $before == --controller ]]; then scope+=("--controller=$word")
    elif [[ $open && " $(_unifi_next "$command") " == *" $word "* ]]; then command+=" $word"
    else open=
    fi
    before="$word"
  done
  if [[ $current == -* ]]; then words="$(_unifi_flags "$command") --help"
  elif [[ $previous == -c || $previous == --controller ]]; then names=controller
  elif [[ $previous == --site || $previous == --canary ]]; then names=site
  elif [[ $open ]]; then words=$(_unifi_next "$command"); names=$(_unifi_argument "$command")
  else words=$(_unifi_values "$command $previous")
  fi
  COMPREPLY=()
  for word in $words; do
    [[ $word == "$current"* ]] && COMPREPLY+=("$word")
  done
  [[ $names ]] && _unifi_names "$current" "$1" complete-names "$names" "\${scope[@]}"
  return 0
}

complete -o default -F _unifi_autocomplete unifi
`;

export async function writeBashCompletion(config: Config): Promise<void> {
  const next = new Map<string, string[]>();
  const flags = new Map<string, string[]>();
  const values = new Map<string, readonly string[]>();
  const argument = new Map<string, string[]>();
  for (const command of config.commands.filter(({ hidden }) => !hidden)) {
    let line = 'unifi';
    for (const word of command.id.split(':')) {
      next.set(line, [...(next.get(line) ?? []), word]);
      line += ` ${word}`;
    }
    argument.set(line, namedBy(command));
    const own = Object.values(command.flags);
    flags.set(line, own.flatMap(spellingsOf));
    for (const flag of own) {
      for (const spelling of [`--${flag.name}`, ...(flag.char ? [`-${flag.char}`] : [])]) {
        values.set(`${line} ${spelling}`, choicesOf(flag));
      }
    }
  }
  const path = join(config.cacheDir, 'autocomplete', 'functions', 'bash', `${config.bin}.bash`);
  await writeFile(path, script(cases(next), cases(flags), cases(values), cases(argument)));
}

/** Whose name the command's first argument is: a controller's, a site's, or neither. */
function namedBy({ id, args }: Command.Loadable): string[] {
  const [first = ''] = Object.keys(args);
  if (/^controller:(use|update|trust|remove)$|^doctor$/.test(id)) return ['controller'];
  return ['controller', 'site'].includes(first) ? [first] : [];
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
