// What a tool needs of a console. One statement picks the API, words the refusal, and gives the
// tool its row in the compatibility table.
import { type Console, runsNetwork, targetOfConsole, titleOf } from '../fleet/model.ts';
import type { Application, Capabilities, ConsoleApi } from '../unifi/api.ts';
import { UnifiError } from '../util/errors.ts';
import { compareVersions } from '../util/identifiers.ts';

export interface Needs {
  /** The least version of Network whose Integration API does it. Absent where none does. */
  integration?: string;
  /** Whether the classic API will do. */
  classic?: boolean;
  /** Another application, whose own API is the only way. */
  application?: Exclude<Application, 'network'> | 'access';
}

export const applicationOf = ({ application }: Needs) => application ?? 'network';

export type ApiKind = 'integration' | 'classic';

/** "Network 10.1 or later with an API key, or the classic API". */
export function describeNeeds({ integration, classic, application }: Needs): string {
  if (application === 'access') return 'UniFi Access with its own token';
  if (application) return `the ${application} application with an API key`;
  const official = integration && `Network ${integration} or later with an API key`;
  return [official, classic && 'the classic API'].filter(Boolean).join(', or ');
}

/** The API to use here, the official one for preference. `what` reads as in "listing networks". */
export async function wayFor(
  needs: Needs,
  { api, console }: { api: ConsoleApi; console: Console },
  what = 'this',
): Promise<ApiKind> {
  if (needs.application) return 'integration';
  const title = titleOf(targetOfConsole(console));
  if (!runsNetwork(console)) {
    throw new UnifiError('unsupported', `${title}: ${what} needs Network, which it does not run.`, {
      hint: 'Choose another console. `unifi site list --all-controllers` shows those that do.',
    });
  }
  const found = await api.capabilities();
  if (found.integration && isRecentEnough(found, needs)) return 'integration';
  if (found.classic && needs.classic) return 'classic';

  const version = found.networkVersion ? `It runs Network ${found.networkVersion}. ` : '';
  throw new UnifiError('unsupported', `${title}: ${what} needs ${describeNeeds(needs)}.`, {
    hint: version + remedies(needs, found, console).join(' '),
  });
}

export function isRecentEnough({ networkVersion }: Capabilities, { integration }: Needs): boolean {
  if (integration === undefined) return false;
  return networkVersion === null || compareVersions(networkVersion, integration) >= 0;
}

function remedies(needs: Needs, found: Capabilities, { controller }: Console): string[] {
  const save = `with \`unifi controller update ${controller.name}\``;
  const steps: string[] = [];
  if (needs.integration && found.platform === 'self-hosted') {
    steps.push('A self-hosted controller has no API keys; UniFi OS Server does.');
  } else if (needs.integration) {
    if (!isRecentEnough(found, needs)) {
      steps.push(`Update it, then run \`unifi doctor ${controller.name}\`.`);
    }
    if (!found.integration) steps.push(`Create an API key on the console, and save it ${save}.`);
  }
  if (needs.classic) {
    steps.push(
      controller.type === 'cloud'
        ? "For the classic API, add the console as a local controller, with a local admin's login."
        : `For the classic API, save a local admin's login ${save}.`,
    );
  }
  return steps;
}
