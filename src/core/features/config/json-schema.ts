// A JSON Schema of configuration files, for editors. `config validate` checks more.
import * as z from 'zod';
import type { Flag } from '../../resources/edits.ts';
import type { JsonObject } from '../../util/values.ts';
import type { ConfigSection } from './sections.ts';
import { SECRET_REFERENCE } from './values.ts';

const VARIABLE = { type: 'string', pattern: '\\$\\{' };
const SCALAR = { type: ['string', 'number', 'boolean'] };

const mapOf = (value: JsonObject) => ({ type: ['object', 'null'], additionalProperties: value });
const objectWith = (properties: JsonObject, more: JsonObject = {}) => {
  return { type: ['object', 'null'], properties, additionalProperties: false, ...more };
};

function flagSchema({ schema }: Flag): JsonObject {
  const { description, writeOnly, format } = schema.meta() ?? {};
  if (writeOnly) {
    const reference = { type: 'string', pattern: SECRET_REFERENCE.source };
    return { description, anyOf: [reference, VARIABLE] };
  }
  const { type, enum: values } = z.toJSONSchema(schema, { unrepresentable: 'any' });
  if (values) return { description, anyOf: [{ enum: values }, VARIABLE] };
  if (type === 'boolean' || (type === 'integer' && format !== 'seconds')) {
    return { description, anyOf: [{ type }, VARIABLE] };
  }
  // Text may be typed without quotes, and one value stands for a list of one.
  return { description, anyOf: [SCALAR, { type: 'array', items: SCALAR }] };
}

function sectionSchema({ resource, flags, layout, nameFlag, spec }: ConfigSection): JsonObject {
  const keys = Object.entries(flags).filter(
    ([key]) => layout === 'list' || key !== 'name' || !nameFlag,
  );
  const entry = objectWith(
    {
      ...Object.fromEntries(keys.map(([key, flag]) => [key, flagSchema(flag)])),
      fields: { description: 'Any other field, by the path that `get` shows', type: 'object' },
      ...(nameFlag === 'name' && { was: { description: 'Its former name', ...SCALAR } }),
      ...(spec.remove && {
        absent: { description: 'Delete it', anyOf: [{ type: 'boolean' }, VARIABLE] },
      }),
    },
    resource.singleton ? { additionalProperties: true } : {},
  );
  const description = `The site's ${resource.nouns[1]}`;
  if (layout !== 'list') return { description, ...mapOf(entry) };
  return { description, type: ['array', 'null'], items: { ...entry, required: [nameFlag] } };
}

export function jsonSchemaOf(sections: ConfigSection[]): JsonObject {
  const schemasOf = (onDevice: boolean) =>
    Object.fromEntries(
      sections
        .filter(({ layout }) => (layout === 'device') === onDevice)
        .map((section) => [section.name, sectionSchema(section)]),
    );
  const site = objectWith(
    { controller: SCALAR, console: SCALAR, site: SCALAR },
    { required: ['controller'] },
  );
  const select = {
    description: 'The sites that this document is for',
    anyOf: [
      { const: 'all' },
      objectWith({ labels: mapOf(SCALAR) }),
      objectWith({ sites: { type: 'array', items: site } }),
    ],
  };
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'unifi configuration file',
    ...objectWith(
      {
        select,
        vars: { description: 'Values for ${name}', type: ['object', 'null'] },
        ...schemasOf(false),
        devices: { description: 'By device name', ...mapOf(objectWith(schemasOf(true))) },
      },
      { required: ['select'], patternProperties: { '^x-': {} } },
    ),
  };
}
