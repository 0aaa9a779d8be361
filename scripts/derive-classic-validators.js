// Derives the simulator's copy of the classic API's field validators. It is apart from the client's
// derivation, so that neither hides the other's mistakes.

/** The rules of each collection and setting, by the dotted field names of classic-fields.json. */
export function deriveValidators({ resources, settings, patterns }) {
  const shared = Object.values(patterns);
  const ruleOf = (field) => {
    const { type, pattern, pattern_ref, ranges, empty_string, fresh } = {
      ...field,
      ...field['in_10.4'],
    };
    // A value that any compared version takes, or that is seen in use, is accepted.
    const oneOf = field.enum && [
      ...new Set([field.enum, field['in_10.4']?.enum, field.also_reported].flatMap((x) => x ?? [])),
    ];
    return {
      type,
      pattern: pattern_ref ? shared.indexOf(patterns[pattern_ref]) : pattern,
      oneOf,
      ranges,
      length: field.measured_length,
      empty: empty_string,
      orNumber: field.recorded_as === 'integer' || undefined,
      readOnly: field.read_only,
      fresh,
    };
  };
  const rulesOf = ({ fields }) =>
    Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, ruleOf(field)]));
  const keys = Object.entries(settings.keys);
  return {
    patterns: shared,
    rules: Object.fromEntries([
      ...Object.entries(resources).map(([name, resource]) => [name, rulesOf(resource)]),
      ...keys.map(([key, setting]) => [`setting/${key}`, rulesOf(setting)]),
    ]),
    unsaved: keys.filter(([, one]) => !one.stored_on_fresh_site).map(([key]) => key),
  };
}

/** Each collection's rules stay JSON text, which costs nothing until a request needs them. */
export function validatorsSource({ patterns, rules, unsaved }) {
  const lines = Object.entries(rules).map(
    ([name, fields]) => `"${name}":String.raw\`${JSON.stringify(fields)}\`,\n`,
  );
  return `// Written by scripts/derive-classic-schemas.js. Do not edit.

// prettier-ignore
export const PATTERNS: string[] = ${JSON.stringify(patterns)};

// prettier-ignore
export const UNSAVED_SETTINGS: string[] = ${JSON.stringify(unsaved)};

// prettier-ignore
export const RULES: Record<string, string> = {\n${lines.join('')}};
`;
}
