// The path segments, field names and enum values that unifi knows, by API. The deep check reports
// whatever else a reply holds, and a recording replaces it.
import { DECODED, DECODED_SEGMENTS } from './decoded.ts';
import generated from './vocabulary.generated.json' with { type: 'json' };

export type ApiName = keyof typeof generated;

interface DerivedVocabulary {
  segments: string[];
  /** The JSON types of each field name. Empty where any will do. */
  types: Record<string, string[]>;
  /** By `owner.field`, where the owner is the enclosing field, or else the collection. */
  enums: Record<string, string[]>;
  /** The enums whose field also holds free values. */
  openEnums: string[];
}

/** Where a value lies in a reply. */
export interface FieldPlace {
  api: ApiName;
  owner: string;
  field: string;
}

const derived: Record<ApiName, DerivedVocabulary> = generated;
const API_NAMES = Object.keys(derived) as ApiName[];

function merged(api: ApiName) {
  const { fields, enums } = DECODED[api];
  const own = derived[api];
  const types = new Map(Object.entries(own.types));
  for (const field of fields) types.set(field, []);
  const values = new Map(Object.entries(own.enums));
  for (const [key, more] of Object.entries<string[]>(enums)) {
    values.set(key, [...(values.get(key) ?? []), ...more]);
  }
  return { types, values, open: new Set(own.openEnums.filter((key) => !(key in enums))) };
}

const apis = Object.fromEntries(API_NAMES.map((api) => [api, merged(api)])) as Record<
  ApiName,
  ReturnType<typeof merged>
>;
const segments = new Set([
  ...API_NAMES.flatMap((api) => derived[api].segments),
  ...DECODED_SEGMENTS,
]);
const fieldNames = new Set(Object.values(apis).flatMap(({ types }) => [...types.keys()]));
const fieldWords = new Set([...fieldNames].flatMap(wordsOf));
const enumValues = new Set(
  Object.values(apis).flatMap(({ values }) => [...values.values()].flat()),
);

/** The lower-case words of a name in snake, kebab or camel case. */
export function wordsOf(name: string): string[] {
  return (name.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])/g) ?? []).map((word) => word.toLowerCase());
}

export const isKnownSegment = (segment: string) => segments.has(segment);
export const isFieldName = (name: string) => fieldNames.has(name);
export const isFieldWord = (word: string) => fieldWords.has(word);
export const isEnumValue = (value: string) => enumValues.has(value);

/** Undefined for a field that this API is not known to have. */
export const typesOf = ({ api, field }: FieldPlace) => apis[api].types.get(field);

/** The values that are listed for a field, and whether no others are expected. */
export function enumAt({ api, owner, field }: FieldPlace) {
  const key = `${owner}.${field}`;
  const values = apis[api].values.get(key);
  return values && { values, closed: !apis[api].open.has(key) };
}

/** The place of an object's field. Rows belong to their collection, in an envelope or not. */
export function placeWithin({ api, owner, field }: FieldPlace, name: string): FieldPlace {
  return { api, owner: field === 'data' ? owner : field, field: name };
}

export const bodyPlace = (api: ApiName, collection: string): FieldPlace => ({
  api,
  owner: collection,
  field: 'data',
});
