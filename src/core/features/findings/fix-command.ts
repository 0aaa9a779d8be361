// Writes the command that fixes a finding, ready to be pasted into a shell.
import { placeOf, presentSites, type Site, targetOfSite } from '../../fleet/model.ts';

/** An object's id stands in for a name that cannot be pasted safely. */
type Word = string | number | { name: string | null; id: string | null };

/** A template tag: command`wifi update ${wifi} --no-enabled`. It adds the site's flags. */
export type FixCommand = (parts: TemplateStringsArray, ...words: Word[]) => string;

const BARE = /^\w[\w.:/@-]*$/;
/** No shell expands these inside double quotes, and no parser reads them as a flag. */
const QUOTABLE = /^(?!.* --)[\p{L}\p{N}][\p{L}\p{M}\p{N} _.,:;/@#&+'’()-]*$/u;

function shellWord(word: Word): string {
  const spellings = typeof word === 'object' ? [word.name, word.id] : [String(word)];
  const text = spellings.find((spelling) => spelling && QUOTABLE.test(spelling)) ?? 'NAME';
  return BARE.test(text) ? text : `"${text}"`;
}

function siteFlags(site: Site): string {
  const { controller, console, qualified_name } = placeOf(targetOfSite(site));
  const isUnique = qualified_name === undefined;
  const flags = [`--controller ${shellWord(controller)}`];
  if (console !== null) {
    flags.push(`--console ${shellWord({ name: isUnique ? console : null, id: site.console.id })}`);
  }
  if (presentSites(site.console).length > 1) {
    flags.push(`--site ${shellWord({ name: isUnique ? site.name : null, id: site.shortName })}`);
  }
  return flags.join(' ');
}

export function fixCommandAt(site: Site): FixCommand {
  return (parts, ...words) =>
    `\`unifi ${String.raw({ raw: parts }, ...words.map(shellWord))} ${siteFlags(site)}\``;
}
