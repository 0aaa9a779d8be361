// A name alone may be someone else's, so what has no email address is left for a person to judge.
import { type Console, targetOfConsole } from '../../fleet/model.ts';
import type { AccessPerson } from '../../products/access/people.ts';
import type { SitePlan } from '../rollout/model.ts';
import { blankPlan, consoleAddress } from '../rollout/survey.ts';

const ENDED_BY = {
  'An Access user': 'access user deactivate',
  'A visitor pass': 'access visitor cancel',
};

type Kind = keyof typeof ENDED_BY;

const comparable = (name: string) => name.normalize().toLowerCase().trim().replace(/\s+/g, ' ');

/** Gathered over the whole survey, since the leaver's name may be known only at another console. */
export class NameMatches {
  readonly #names = new Set<string>();
  readonly #unaddressed: { console: Console; kind: Kind; id: string | null; name: string }[] = [];

  /** These accounts have the leaver's address. */
  learnNames(accounts: { name: string | null }[]): void {
    for (const { name } of accounts) if (name) this.#names.add(comparable(name));
  }

  /** These people can still open a door. */
  consider(console: Console, kind: Kind, people: AccessPerson[]): void {
    for (const { id, name, email } of people) {
      if (!email) this.#unaddressed.push({ console, kind, id, name });
    }
  }

  plans(): SitePlan[] {
    return this.#unaddressed
      .filter(({ name }) => this.#names.has(comparable(name)))
      .map(({ console, kind, id, name }) => {
        const command = `unifi ${ENDED_BY[kind]} ${id} --controller ${consoleAddress(console)}`;
        const reason = `${kind} has the name ${name} and no email address. If it is theirs, run \`${command}\`.`;
        return {
          ...blankPlan(targetOfConsole(console)),
          skipped: [{ name, reason, code: 'conflict' }],
        };
      });
  }
}
