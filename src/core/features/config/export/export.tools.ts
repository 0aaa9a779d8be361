import { hash } from 'node:crypto';
import { consoleName, isDirect, placeOf, presentConsoles } from '../../../fleet/model.ts';
import type { SiteContext } from '../../../tool/context.ts';
import { defineTool, listOf } from '../../../tool/tool.ts';
import { fileSlug } from '../../../util/file-slug.ts';
import { captureSites } from '../capture.ts';
import { exportSite } from './entries.ts';
import { factor } from './factor.ts';
import { factorMajorities } from './majorities.ts';
import type { ExportedSections } from './model.ts';
import { configYaml, type SiteAddress } from './yaml.ts';

const LONGEST_NAME = 80;

export const exportConfig = defineTool({
  name: 'export_config',
  module: 'config',
  tier: 'read',
  description:
    "Write the selected sites' configuration as YAML documents that `diff_config` and `apply_config` take. What several sites share goes in one standard document. Secrets become `env:` references, and `left_out` names what a file cannot describe.",
  tags: ['configuration as code', 'yaml', 'adopt', 'template', 'standard', 'dump', 'git'],
  target: 'fleet',
  input: {},
  // They hold no secret, and redaction would hide their `env:` references.
  shownOnce: ['documents'],
  async run(_, context) {
    const { answers, errors } = await captureSites(
      context,
      context.selection,
      async (captured, live) => {
        const name = fileStemOf(live.place);
        const exported = await exportSite(captured, live, name);
        return {
          ...exported,
          source: `site-${name}.yaml`,
          address: addressOf(live.place),
          place: placeOf(live.place),
        };
      },
    );
    const sites = answers.sort((one, other) => (one.source < other.source ? -1 : 1));

    return {
      ...listOf(sites.map(({ place, source }) => ({ ...place, file: source }))),
      left_out: sites.flatMap(({ place, leftOut }) => leftOut.map((one) => ({ ...place, ...one }))),
      errors,
      documents: documentsOf(sites),
    };
  },
});

export interface ExportedDocument {
  /** A file's name, with no folder. */
  source: string;
  content: string;
}

interface ExportedSite {
  source: string;
  address: SiteAddress;
  sections: ExportedSections;
}

/** A file for each site, after a standard with whatever all or nearly all of them share. */
function documentsOf(sites: ExportedSite[]): ExportedDocument[] {
  const fileOf = ({ source, address }: ExportedSite, sections: ExportedSections) => {
    return { source, content: configYaml([address], sections) };
  };
  if (sites.length < 2) return sites.map((site) => fileOf(site, site.sections));

  const common = factor(sites.map(({ sections }) => sections));
  const { majorities, own } = factorMajorities(common.own);
  const standard = [{ holders: [...sites.keys()], sections: common.standard }, ...majorities]
    .filter(({ sections }) => [...sections.values()].some((entries) => entries.length > 0))
    .map(({ holders, sections }) => {
      const addresses = holders.flatMap((at) => sites[at]?.address ?? []);
      return configYaml(addresses, sections);
    });
  const files = sites.map((site, at) => fileOf(site, own[at] ?? site.sections));
  if (standard.length === 0) return files;
  return [{ source: 'standard.yaml', content: standard.join('\n---\n') }, ...files];
}

/** A name is easier to read, and an id is used where the name could mean another too. */
function addressOf({ controller, console, site }: SiteContext): SiteAddress {
  const isOnly = (name: string | null, names: (string | null)[]) =>
    names.filter((other) => other?.toLowerCase() === name?.toLowerCase()).length === 1;
  const host = consoleName(console);
  const hosts = presentConsoles(controller).map(consoleName);
  const others = [...console.sites.values()].filter((other) => other !== site);
  const names = [site.name, ...others.flatMap(({ name, shortName }) => [name, shortName])];
  return {
    controller: controller.name,
    ...(!isDirect(console) && { console: host && isOnly(host, hosts) ? host : console.id }),
    site: isOnly(site.name, names) ? site.name : site.shortName,
  };
}

/** Letters, digits and hyphens only. It depends on no other site of the export, so it is stable. */
function fileStemOf({ controller, console, site }: SiteContext): string {
  const host = isDirect(console) ? [] : [consoleName(console) ?? console.id];
  const words = [controller.name, ...host, ...(site.shortName === 'default' ? [] : [site.name])];
  const stem = fileSlug(words.join(' ')).slice(0, LONGEST_NAME);
  // Only a controller's own name is known to be unlike every other.
  return stem === controller.name && words.length === 1
    ? stem
    : `${stem}-${hash('sha256', [controller.name, console.id, site.shortName].join('/')).slice(0, 6)}`;
}
