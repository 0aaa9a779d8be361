// A set of configuration files, checked: which sites it selects, and what it wants at each.
import { LRUCache } from 'lru-cache';
import type { Fleet } from '../../fleet/fleet.ts';
import { carries, consoleLabels, siteLabels } from '../../fleet/labels.ts';
import { type Controller, type Site, targetOfSite, titleOf } from '../../fleet/model.ts';
import { matchConsoles, matchesSite } from '../../fleet/names.ts';
import { placeTitle } from '../../fleet/place-title.ts';
import { isNarrowed, type SweepRequest } from '../../fleet/selection.ts';
import type { Runtime } from '../../platform/runtime.ts';
import type { FleetContext } from '../../tool/context.ts';
import { invalid } from '../../util/errors.ts';
import { isObject, type Labels } from '../../util/values.ts';
import { type ConfigDocument, type NamedSite, readDocuments } from './documents.ts';
import { labelsUsedBy, mergeLayers } from './layers.ts';
import { isSecretReference, type SiteConfig } from './model.ts';
import { ConfigProblems } from './problems.ts';
import { loadSections } from './sections.ts';
import { labelNamedBy } from './variables.ts';

/** A named site that does not exist or, with no controller, labels that no site has. */
interface Unmatched {
  controller: string | null;
  console: string | null;
  site: string | null;
  message: string;
}

const namedSitesOf = ({ select }: ConfigDocument) => (select.rank === 2 ? select.sites : []);

function isNamed({ console, site: name }: NamedSite, site: Site): boolean {
  return (
    (console === undefined || matchConsoles([site.console], console).length > 0) &&
    (name === undefined || matchesSite(site, name))
  );
}

export class ConfigStandard {
  readonly documents: ConfigDocument[];
  readonly #numbers: Map<ConfigDocument, number>;
  readonly #general: ConfigDocument[];
  /** By controller, so that a file for each of thousands of sites costs each site little. */
  readonly #named = new Map<string, [NamedSite, ConfigDocument][]>();
  readonly #matched = new Set<NamedSite | ConfigDocument>();
  /** Most sites are like many others, and share one result. */
  readonly #merged = new LRUCache<string, SiteConfig>({ max: 256 });

  private constructor(documents: ConfigDocument[]) {
    this.documents = documents;
    this.#numbers = new Map(documents.map((document, number) => [document, number]));
    this.#general = documents.filter(({ select }) => select.rank < 2);
    for (const document of documents) {
      for (const site of namedSitesOf(document)) {
        const controller = site.controller.toLowerCase();
        this.#named.set(controller, [...(this.#named.get(controller) ?? []), [site, document]]);
      }
    }
  }

  /** `files` are texts by file name. Throws every fault that shows without knowing the sites. */
  static async read(runtime: Runtime, files: Record<string, string>): Promise<ConfigStandard> {
    const problems = new ConfigProblems();
    const sections = await loadSections(runtime);
    const standard = new ConfigStandard(readDocuments(files, sections, problems));
    standard.#checkEachDocument(problems);
    for (const { section, name = '', source } of standard.documents.flatMap((one) => one.entries)) {
      const known = await section.resource.singleton?.knownKeys?.();
      if (!known || known.includes(name) || section.schemaOf(name).fields) continue;
      // A newer controller may have more settings, so only another spelling is surely a mistake.
      const meant = known.find((key) => key === name.toLowerCase().replaceAll('-', '_'));
      if (meant) problems.add(source, `There is no setting ${name}. Did you mean ${meant}?`);
    }
    problems.throwIfAny();
    if (standard.documents.some(({ entries }) => entries.length > 0)) return standard;
    throw invalid(
      'The files describe nothing.',
      'Add a section, or start from `unifi config export`.',
    );
  }

  /** Undefined for a site that no document selects. Supplied `secrets` replace their references. */
  wantedAt(site: Site, problems: ConfigProblems, secrets: Record<string, string> = {}) {
    for (const [one] of this.#naming(site)) this.#matched.add(one);
    const documents = this.#documentsFor(site);
    if (documents.size === 0) return undefined;
    for (const document of documents) this.#matched.add(document);
    const wanted = this.#merge([...documents], site, problems);
    return Object.keys(secrets).length > 0 ? (withSecrets(wanted, secrets) as SiteConfig) : wanted;
  }

  /** The sweep over the sites that the files select, within those that the caller asked for. */
  async sweepRequest({ fleet, selection }: FleetContext): Promise<SweepRequest> {
    const only = (site: Site) => this.selects(site);
    return { ...this.#narrow(await fleet(), selection), only };
  }

  selects(site: Site): boolean {
    return this.#documentsFor(site).size > 0;
  }

  #merge(documents: ConfigDocument[], site: Site, problems: ConfigProblems): SiteConfig {
    const labels = siteLabels(site);
    const key = JSON.stringify(
      documents.map((one) => [
        this.#numbers.get(one),
        labelsUsedBy(one).map((name) => labels[name]),
      ]),
    );
    const known = this.#merged.get(key);
    if (known) return known;
    const own = new ConfigProblems();
    const wanted = mergeLayers(documents, { labels, title: titleOf(targetOfSite(site)) }, own);
    // A problem names its site, so each site finds its own.
    if (own.sentences.length === 0) this.#merged.set(key, wanted);
    problems.addSentences(own.sentences);
    return wanted;
  }

  #naming(site: Site): [NamedSite, ConfigDocument][] {
    const onController = this.#named.get(site.console.controller.name) ?? [];
    return onController.filter(([one]) => isNamed(one, site));
  }

  #documentsFor(site: Site): Set<ConfigDocument> {
    const labels = siteLabels(site);
    return new Set([
      ...this.#general.filter(({ select }) => 'labels' in select && carries(labels, select.labels)),
      ...this.#naming(site).map(([, document]) => document),
    ]);
  }

  /** Leaves out the controllers that the files cannot select, so that their faults do not count. */
  #narrow(fleet: Fleet, selection: SweepRequest): SweepRequest {
    const wantedLabels = this.#general.flatMap(({ select }) =>
      'labels' in select ? [select.labels] : [],
    );
    const maySelect = (controller: Controller) => {
      const carried = labelsWithin(fleet, controller);
      return (
        this.#named.has(controller.name) ||
        wantedLabels.some((labels) => carried.some((own) => carries(own, labels)))
      );
    };
    if (selection.controllers) return selection;
    const enabled = fleet.controllers().filter((controller) => controller.enabled);
    const controllers = enabled.filter(maySelect).map(({ name }) => name);
    if (controllers.length === enabled.length) return selection;
    if (controllers.length === 0) throw noSiteSelected();
    return { ...selection, controllers };
  }

  /**
   * What the files select, and `wantedAt` was never asked about. A site on one of the `unreached`
   * controllers is already named as such.
   */
  unmatched(fleet: Fleet, selection: SweepRequest, unreached: Set<string>): Unmatched[] {
    // The caller asked for only some of the files' sites, or may see only some.
    if (selection.controllers || isNarrowed(selection) || fleet.limited) return [];
    const named = this.documents
      .flatMap(namedSitesOf)
      .filter((site) => !this.#matched.has(site) && !unreached.has(site.controller.toLowerCase()))
      .map(({ source, controller, console = null, site = null }) => {
        const message = noMatch(source, placeTitle({ controller, console, site }));
        return { controller, console, site, message };
      });
    const unasked = fleet
      .controllers()
      .filter(({ name }) => unreached.has(name))
      .flatMap((controller) => labelsWithin(fleet, controller));
    const labelled = this.#general.flatMap((document) => {
      const { select, source } = document;
      if (select.rank !== 1 || this.#matched.has(document)) return [];
      if (unasked.some((own) => carries(own, select.labels))) return [];
      const pairs = Object.entries(select.labels).map((pair) => pair.join('='));
      const message = noMatch(source, pairs.join(', '));
      return { controller: null, console: null, site: null, message };
    });
    return [...named, ...labelled];
  }

  /** With the documents that apply wherever it does, at a site of which nothing else is known. */
  #checkEachDocument(problems: ConfigProblems): void {
    const defined = new Set(this.documents.flatMap(({ vars }) => [...vars.keys()]));
    const mayBeSetElsewhere = (name: string) =>
      labelNamedBy(name) !== undefined || defined.has(name);
    for (const document of this.documents) {
      const labels = 'labels' in document.select ? document.select.labels : {};
      const [first] = namedSitesOf(document);
      const sameSite = (this.#named.get(first?.controller.toLowerCase() ?? '') ?? []).filter(
        ([{ console, site }]) => console === first?.console && site === first?.site,
      );
      const together = new Set([
        ...this.#general.filter(
          ({ select }) => 'labels' in select && carries(labels, select.labels),
        ),
        ...sameSite.map(([, other]) => other),
        document,
      ]);
      mergeLayers([...together], { labels, title: '', mayBeSetElsewhere }, problems);
    }
  }
}

export const noSiteSelected = () =>
  invalid('The files select no site.', 'Compare their `select` with `unifi fleet sites`.');

const noMatch = (source: string, what: string) =>
  `${source}: No site matches ${what}. See \`unifi fleet sites\`.`;

/** The labels of a controller, and of each of its consoles and sites. */
function labelsWithin(fleet: Fleet, controller: Controller): Labels[] {
  const consoles = fleet.consoles(controller);
  return [
    controller.labels,
    ...consoles.map(consoleLabels),
    ...consoles.flatMap((console) => fleet.sites(console)).map(siteLabels),
  ];
}

function withSecrets(value: unknown, secrets: Record<string, string>): unknown {
  if (isSecretReference(value)) {
    return Object.hasOwn(secrets, value.$secret) ? secrets[value.$secret] : value;
  }
  if (Array.isArray(value)) return value.map((item) => withSecrets(item, secrets));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, one]) => [key, withSecrets(one, secrets)]),
  );
}
