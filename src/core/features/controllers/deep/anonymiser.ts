// Makes requests and replies safe to publish. It works from an allow list: a value is kept only
// where a rule here says that it is harmless, so a field that nobody foresaw is replaced.
import { END_OF_LIFE_MODELS, SUPPORTED_MODELS } from '../../../unifi/model-table.ts';
import { modelKey } from '../../../unifi/model-names.ts';
import { redact } from '../../../util/redact.ts';
import { isObject } from '../../../util/values.ts';
import { CONSTANTS } from './decoded.ts';
import { Pseudonyms } from './pseudonyms.ts';
import { mapVariableSegments } from './routes.ts';
import {
  enumAt,
  type FieldPlace,
  isEnumValue,
  isFieldName,
  isFieldWord,
  placeWithin,
  typesOf,
  wordsOf,
} from './vocabulary.ts';

/** Words in the names of fields whose value locates or identifies someone, whatever its form. */
const PERSONAL_WORDS = new Set(
  `lat latitude lon lng long longitude coordinates geo location country city region timezone zip
   postal postcode street phone serial imei imsi iccid asn number pin birthday`.split(/\s+/),
);
/** Words in the names of fields that people fill in. Even an API's own word there may be a name. */
const FREE_TEXT_WORDS = new Set(
  'name hostname username desc description note notes ssid essid email alias label title'.split(
    ' ',
  ),
);
/** A smaller id is an index, such as a VLAN's or a port's. */
const LARGEST_INDEX = 4096;

/** What UniFi itself calls sites, networks, zones and interfaces. */
const BUILT_IN_NAME =
  /^(default|Default|Internal|External|Gateway|Vpn|VPN|Hotspot|Dmz|DMZ|All|LAN|WAN\d?|Internet \d|Port \d\d?|(wan|lan|eth|br|ppp|wifi|ath|ra)\d{0,2})$/;
const TIMESTAMP = /^20\d\d-\d\d-\d\dT\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)$/;
const TIME_OF_DAY = /^\d\d:\d\d(:\d\d)?$/;
const DECIMAL = /^-?\d{1,15}(\.\d+)?$/;
/** Longer digits in text may be a voucher's code or a PIN. */
const SHORT_NUMBER = /^-?\d{1,3}$/;
const VERSION = /^v?\d{1,2}\.\d{1,2}\.\d{1,3}(\.\d{4,6})?$/;
const PORTS = /^\d{1,5}([,-]\d{1,5})*$/;
const MODELS = new Set(
  Object.entries({ ...SUPPORTED_MODELS, ...END_OF_LIFE_MODELS })
    .flat(2)
    .map(modelKey),
);

/** Text that is kept in a field that has one of these words in its name. */
const KEPT_FORMS: [words: string[], isKept: (text: string) => boolean][] = [
  [['version', 'firmware'], (text) => VERSION.test(text)],
  [['model', 'shortname'], (text) => MODELS.has(modelKey(text))],
  [['port', 'ports'], (text) => PORTS.test(text)],
  [['time', 'start', 'stop'], (text) => TIME_OF_DAY.test(text)],
  [['cpu', 'mem', 'loadavg', 'power', 'voltage', 'current'], (text) => DECIMAL.test(text)],
];

export class Anonymiser {
  readonly #pseudonyms = new Pseudonyms();

  path(path: string): string {
    return mapVariableSegments(path, (segment) => {
      const text = decodeURIComponent(segment);
      if (BUILT_IN_NAME.test(text)) return segment;
      return encodeURIComponent(this.#pseudonyms.text(text)).replaceAll('%3A', ':');
    });
  }

  /** A body or a query. */
  json(value: unknown, place: FieldPlace): unknown {
    return this.#value(redact(value), place, true);
  }

  /** `known` is false within an unknown or personal field, where no name can be relied on. */
  #value(value: unknown, place: FieldPlace, known: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#value(item, place, known));
    if (typeof value === 'string') {
      return known && isHarmlessText(value, place) ? value : this.#pseudonyms.text(value);
    }
    if (typeof value === 'number') {
      const isKept = value === 0 || (known && isHarmlessNumber(value, place));
      return isKept ? value : this.#pseudonyms.number(value);
    }
    if (!isObject(value)) return value;
    const fields = Object.entries(value).map(([name, inner]) => {
      const within = placeWithin(place, name);
      const isKnown = known && !hasWord(name, PERSONAL_WORDS) && isKnownKey(within);
      return [this.#key(name), this.#value(inner, within, isKnown)];
    });
    return Object.fromEntries(fields);
  }

  /** A new field's name is kept if it is made of the words of other fields' names. */
  #key(name: string): string {
    const isMadeOfKnownWords =
      /^[a-z_][a-zA-Z_-]*\d?$/.test(name) &&
      wordsOf(name).length > 1 &&
      wordsOf(name).every((word) => word.length > 1 && isFieldWord(word));
    return isFieldName(name) || isConstant(name) || isMadeOfKnownWords
      ? name
      : this.#pseudonyms.text(name);
  }
}

const hasWord = (field: string, words: Set<string>) =>
  wordsOf(field).some((word) => words.has(word));
const isConstant = (text: string) => BUILT_IN_NAME.test(text) || CONSTANTS.includes(text);
const isKnownKey = (place: FieldPlace) => typesOf(place) !== undefined || isConstant(place.field);

function isHarmlessText(text: string, place: FieldPlace): boolean {
  if (isConstant(text) || enumAt(place)?.values.includes(text)) return true;
  const words = wordsOf(place.field);
  if (hasWord(place.field, FREE_TEXT_WORDS)) return false;
  if (isEnumValue(text) || TIMESTAMP.test(text)) return true;
  if (
    KEPT_FORMS.some(([names, isKept]) => names.some((name) => words.includes(name)) && isKept(text))
  ) {
    return true;
  }
  const isNumeric = SHORT_NUMBER.test(text) && typesOf(place)?.includes('number') === true;
  return isNumeric && isHarmlessNumber(Number(text), place);
}

function isHarmlessNumber(value: number, { field }: FieldPlace): boolean {
  const isId = wordsOf(field).some((word) => ['id', 'ids', 'code'].includes(word));
  return !hasWord(field, FREE_TEXT_WORDS) && (!isId || value <= LARGEST_INDEX);
}
