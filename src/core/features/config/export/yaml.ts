// Writes entries as a configuration file.
import { DEFAULT_SCALAR_STYLE_RULES, dump, SCALAR_STYLE, type ScalarStyleRule } from 'js-yaml';
import { groupBy } from '../../../util/lists.ts';
import { isObject, type JsonObject } from '../../../util/values.ts';
import { type ConfigEntry, isSecretReference } from '../model.ts';
import type { ConfigSection } from '../sections.ts';
import type { ExportedSections } from './model.ts';

export interface SiteAddress {
  controller: string;
  console?: string;
  site: string;
}

/** Only inside double quotes are these written as escapes, which a reviewer can see. */
const UNPRINTED = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

const quoteUnprinted: ScalarStyleRule = (layout) => {
  if (layout.node.value.search(UNPRINTED) >= 0) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
};

export function configYaml(sites: SiteAddress[], sections: ExportedSections): string {
  const parts: JsonObject[] = [{ select: { sites } }];
  const onDevices: { device: string; section: ConfigSection; entry: ConfigEntry }[] = [];
  for (const [section, entries] of sections) {
    if (section.layout === 'device') {
      onDevices.push(...entries.map((entry) => ({ device: entry.device ?? '', section, entry })));
    } else if (entries.length > 0) parts.push({ [section.name]: sectionBody(section, entries) });
  }
  const devices = [...groupBy(onDevices, ({ device }) => device)].map(([device, items]) => {
    const bodies = [...groupBy(items, ({ section }) => section)].map(([section, own]) => {
      return [
        section.name,
        sectionBody(
          section,
          own.map(({ entry }) => entry),
        ),
      ] as const;
    });
    return [literal(device), Object.fromEntries(bodies)] as const;
  });
  if (devices.length > 0) parts.push({ devices: Object.fromEntries(devices) });
  return parts.map(written).join('\n');
}

function sectionBody(
  { layout, nameFlag = 'name', resource }: ConfigSection,
  entries: ConfigEntry[],
) {
  const bodyOf = ({ flags, fields }: ConfigEntry) =>
    literals(
      resource.singleton
        ? { ...flags, ...fields }
        : { ...flags, ...(Object.keys(fields).length > 0 && { fields }) },
    ) as JsonObject;
  return layout === 'list'
    ? entries.map((entry) => ({ [nameFlag]: literal(entry.name), ...bodyOf(entry) }))
    : Object.fromEntries(entries.map((entry) => [literal(entry.name), bodyOf(entry)]));
}

function written(part: JsonObject): string {
  const scalarStyleRules = [...Object.values(DEFAULT_SCALAR_STYLE_RULES), quoteUnprinted];
  const text = dump(part, { lineWidth: -1, noRefs: true, scalarStyleRules });
  return text.replace(UNPRINTED, (character) => {
    const code = (character.codePointAt(0) ?? 0).toString(16);
    if (character === '\n') return character;
    return code.length > 4 ? `\\U${code.padStart(8, '0')}` : `\\u${code.padStart(4, '0')}`;
  });
}

/** Text from a controller must never be read as a variable. */
const literal = (text: string) => text.replace(/\$\{[^{}]*\}/g, (placeholder) => `$${placeholder}`);

function literals(value: unknown): unknown {
  if (isSecretReference(value)) return value.$secret;
  if (typeof value === 'string') return literal(value);
  if (Array.isArray(value)) return value.map(literals);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, one]) => [key, literals(one)]));
}
