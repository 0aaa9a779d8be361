// Controller → console → site. These objects have circular references, so never put one in a
// result.
import type { Endpoint } from '../platform/http/endpoint.ts';
import type { Capabilities, Credential, Platform } from '../unifi/api.ts';
import type { Boot, Host, SiteIdentity } from '../unifi/model.ts';
import type { Labels } from '../util/values.ts';
import { Namesakes } from './namesakes.ts';
import { placeTitle, qualified } from './place-title.ts';

/** The part of a controller that is stored unencrypted. */
export interface ControllerConfig extends Omit<Endpoint, 'url'> {
  displayName: string;
  /** The name as typed when it was registered. 0.1.0 did not store it. */
  givenName?: string;
  type: 'local' | 'cloud';
  /** Null for a cloud account at the usual address, which a setting gives. */
  url: string | null;
  platform: Platform | null;
  username: string | null;
  hasApiKey: boolean;
  /** Present once an Access token is saved. Without a pin, `ca` and `insecure` decide the trust. */
  access?: { url: string; fingerprint: string | null } | undefined;
  /** The cloud account whose key this controller shares. */
  accountId: string | null;
  defaultSite: string | null;
  labels: Labels;
  enabled: boolean;
}

export interface Secrets extends Credential {
  proxyPassword?: string;
  /** The address is encrypted with the token, so editing the stored one cannot redirect it. */
  access?: { token: string; url: string } | undefined;
}

/** An address and a credential. */
export interface Controller extends ControllerConfig {
  id: string;
  name: string;
  url: string;
  /** Changes with the address, the trust or the credential, and not with names or labels. */
  revision: string;
  /** False for the one that environment variables describe. */
  registered: boolean;
  config: ControllerConfig;
  secrets(): Secrets;
  consoles: Map<string, Console>;
}

/** The id of a local controller's one console. */
export const LOCAL_CONSOLE = 'local';

export type ConsoleFacts = Omit<Host, 'id' | 'raw'>;

/** The cloud host that a direct route was matched with by its gateways. */
export interface HostMatch {
  id: string;
  /** Set while the two routes disagree about a gateway, which suspends the match. */
  disputedSince: number | null;
}

/** What a direct route has reported about the machine behind it. */
export interface MachineEvidence {
  /** The console's own MAC. Where it is known, nothing else is needed. */
  mac: string | null;
  boots: Boot[];
  host: HostMatch | null;
  checkedAt: number;
}

export interface Console {
  controller: Controller;
  /** The cloud's host id, or `LOCAL_CONSOLE`. */
  id: string;
  /** A name of its own, which `--controller` accepts. */
  alias: string | null;
  ownLabels: Labels;
  /** What the cloud last reported about the console. */
  facts: ConsoleFacts | null;
  capabilities: Capabilities | null;
  machine: MachineEvidence | null;
  /** False once its account stops listing it. */
  present: boolean;
  forgotten: boolean;
  /** By short name, including those no longer present. */
  sites: Map<string, Site>;
}

export interface Site extends SiteIdentity {
  console: Console;
  ownLabels: Labels;
  /** False once its console stops listing it. */
  present: boolean;
  forgotten: boolean;
}

export interface Target {
  controller: Controller;
  console?: Console;
  site?: Site;
}

export function newConsole(controller: Controller, id: string): Console {
  const unknown = { alias: null, facts: null, capabilities: null, machine: null };
  return {
    controller,
    id,
    ...unknown,
    ownLabels: {},
    present: true,
    forgotten: false,
    sites: new Map(),
  };
}

export function targetOfConsole(console: Console): Target & { console: Console } {
  return { controller: console.controller, console };
}

export function targetOfSite(site: Site): Required<Target> {
  return { ...targetOfConsole(site.console), site };
}

export const isDirect = ({ id }: Console) => id === LOCAL_CONSOLE;

export const presentConsoles = ({ consoles }: Controller) =>
  [...consoles.values()].filter((console) => console.present);

export const presentSites = ({ sites }: Console) =>
  [...sites.values()].filter((site) => site.present);

/** Null for a local controller, which is its own console. */
export function consoleName(console: Console): string | null {
  return console.id === LOCAL_CONSOLE ? null : (console.alias ?? console.facts?.name ?? console.id);
}

/** A recorder, say, has no Network application and so no sites. */
export const runsNetwork = (console: Console) => mayRun(console, 'network');

/** False only where the cloud has listed the console's applications, without this one. */
export function mayRun({ facts }: Console, application: string): boolean {
  return facts?.applications?.includes(application) ?? true;
}

/** The site's id in the API that reaches it. Any command's `--site` accepts it. */
export function siteIdOf(site: Site): string {
  const [first, second] =
    site.console.id === LOCAL_CONSOLE ? [site.uuid, site.legacyId] : [site.legacyId, site.uuid];
  return first ?? second ?? site.shortName;
}

const consoleNamesakes = new Namesakes((console: Console) => consoleName(console) ?? '');
const siteNamesakes = new Namesakes((site: Site) => site.name);

/** A target as the fields that results and plans use. */
export function placeOf({ controller, console, site }: Target) {
  const names = {
    controller: controller.name,
    console: console ? consoleName(console) : null,
    ...(site && { site: site.name }),
  };
  const sharesName =
    console && consoleNamesakes.has(controller.consoles, console.id, names.console ?? '');
  const ids = {
    console: sharesName && (console.facts?.mac ?? console.id),
    site:
      site && siteNamesakes.has(site.console.sites, site.shortName, site.name) && site.shortName,
  };
  return { ...names, ...qualified(names, ids) };
}

/** `controller`, `controller/console` or `controller/console/site`. */
export function titleOf(target: Target): string {
  return placeTitle(placeOf(target));
}
