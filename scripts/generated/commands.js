import { NOTICE, page, prose, table } from './markdown.js';
import { commands, importSource, topics } from './product.js';

const EXIT_MEANINGS = {
  0: 'Done',
  1: 'Failed',
  2: 'Bad usage or input, confirmation missing, or a selection of nothing',
  3: 'Partial: some controllers did not answer, and the rest is printed',
  4: 'Not permitted',
  5: 'A check that was asked for failed. It wins over 3',
  130: 'Interrupted',
};

export async function commandReference() {
  const words = Object.keys(topics).sort();
  return page(
    '# Commands',
    NOTICE,
    'Each command runs the tool named under it, which MCP clients and `unifi tools call` reach with the same arguments in `snake_case`. `unifi tools describe TOOL` gives its schema.',
    table(
      ['Topic', 'For'],
      words.map((word) => [`[\`${word}\`](#${word})`, prose(topics[word])]),
    ),
    '## Common flags',
    'A command takes those that apply to it, as its `--help` shows.',
    commonFlags().map(flagLine).join('\n'),
    '## Exit codes',
    await exitCodes(),
    words.map((word) => [
      `## ${word}`,
      commands.filter(({ name }) => name.split(' ')[0] === word).map(section),
    ]),
  );
}

/** Where a flag's description varies, the commonest stands for all. */
function commonFlags() {
  const uses = new Map();
  for (const flag of commands.flatMap(({ flags }) => Object.values(flags))) {
    if (flag.helpGroup) uses.set(flag.name, [...(uses.get(flag.name) ?? []), flag]);
  }
  return [...uses.values()].map((flags) => {
    const share = (flag) => flags.filter((other) => other.description === flag.description).length;
    return flags.reduce((best, flag) => (share(flag) > share(best) ? flag : best));
  });
}

async function exitCodes() {
  const { EXIT, ERROR_CODES } = await importSource('src/core/util/errors.ts');
  const errorsOf = (exit) => Object.keys(ERROR_CODES).filter((code) => ERROR_CODES[code] === exit);
  return table(
    ['Code', 'Meaning', '`error.code`'],
    Object.values(EXIT).map((exit) => [
      String(exit),
      EXIT_MEANINGS[exit],
      errorsOf(exit)
        .map((code) => `\`${code}\``)
        .join(', '),
    ]),
  );
}

function section({ name, summary, description, args, flags, examples, tool }) {
  const positional = Object.values(args).map((arg) =>
    arg.required ? arg.name.toUpperCase() : `[${arg.name.toUpperCase()}]`,
  );
  const own = Object.values(flags).filter((flag) => !flag.helpGroup && !flag.hidden);
  return [
    `### \`${['unifi', name, ...positional].join(' ')}\``,
    [
      prose(summary),
      description && prose(description),
      tool && `Tool: \`${tool.name}\` (${tool.tier}).`,
    ]
      .filter(Boolean)
      .join(' '),
    own.map(flagLine).join('\n'),
    ['```sh', ...examples.map(({ command }) => command), '```'].join('\n'),
  ];
}

function flagLine({ name, char, type, options, helpValue, description = '', multiple, required }) {
  const value = type === 'option' ? ` ${options?.join('|') ?? helpValue ?? 'VALUE'}` : '';
  const notes = [required && 'required', multiple && 'repeatable'].filter(Boolean).join(', ');
  return `- \`${char ? `-${char}, ` : ''}--${name}${value}\`${notes && ` (${notes})`}: ${prose(description)}`;
}
