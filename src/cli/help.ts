// A command's help: short usage, then examples, then its own flags before the shared ones.
import { type Command, CommandHelp, type Config, Help } from '@oclif/core';
import { usageOf } from './usage.ts';

/** A longer list of choices would push every description off a narrow terminal. */
const WIDEST_CHOICES = 20;
const SECTIONS = ['USAGE', 'DESCRIPTION', 'EXAMPLES', 'ARGUMENTS', 'FLAGS'];
const FLAG_GROUPS = [undefined, 'TARGET', 'CHANGE', 'ROLLOUT', 'GLOBAL'];

class ExamplesFirst extends CommandHelp {
  protected override sections() {
    const all = super.sections();
    return SECTIONS.flatMap((wanted) => all.filter(({ header }) => header === wanted));
  }

  protected override usage(): string {
    return `$ ${usageOf(this.command)}`;
  }

  /** oclif would repeat the summary here. */
  protected override description(): string | undefined {
    const { summary, description } = this.command;
    return summary && description ? this.wrap(description) : undefined;
  }

  protected override groupFlags(flags: Command.Flag.Any[]) {
    // oclif trims a list's first line, so one with a short form must lead for the rest to line up.
    const place = ({ helpGroup, char }: Command.Flag.Any) =>
      2 * FLAG_GROUPS.indexOf(helpGroup) + (char ? 0 : 1);
    return super.groupFlags(flags.map(compact).sort((one, other) => place(one) - place(other)));
  }

  override section(header: string, body: Parameters<CommandHelp['section']>[1]): string {
    const examples = (this.command.examples ?? []).filter((one) => typeof one !== 'string');
    if (header !== 'EXAMPLES' || examples.length === 0) return super.section(header, body);
    // Never wrapped, since a break within quotes would change the command.
    const lines = examples.map(({ description, command }) => `  # ${description}\n  ${command}`);
    return `${super.section(header, '').trimEnd()}\n${lines.join('\n\n')}`;
  }
}

function compact(flag: Command.Flag.Any): Command.Flag.Any {
  if (flag.type !== 'option') return flag;
  const value = flag.options?.join('|') ?? String(flag.helpValue ?? 'VALUE');
  if (value.length <= WIDEST_CHOICES) return { ...flag, helpValue: value };
  const { description: own = '' } = flag;
  const isListed = value.split('|').every((choice) => own.includes(choice));
  const description = isListed ? own : `${own}: ${value.replaceAll('|', ', ')}`;
  return { ...flag, helpValue: 'CHOICE', description };
}

class UnifiHelp extends Help {
  protected override CommandHelpClass = ExamplesFirst;

  /** A summary is the one line that oclif does not wrap. */
  protected override log(text: string): void {
    super.log(/^.+\n$/.test(text) ? `${this.wrap(text.trimEnd())}\n` : text);
  }
}

export function showHelp(argv: string[], config: Config): Promise<void> {
  return new UnifiHelp(config, { flagSortOrder: 'none' }).showHelp(argv);
}
