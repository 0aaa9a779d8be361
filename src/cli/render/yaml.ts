import { DEFAULT_SCALAR_STYLE_RULES, dump, SCALAR_STYLE, type ScalarStyleRule } from 'js-yaml';
import { escapeControls, hasControls } from './safe.ts';

// Only inside double quotes does an escape stand for its character.
const quoteControls: ScalarStyleRule = (layout) => {
  if (hasControls(layout.node.value)) layout.style = SCALAR_STYLE.DOUBLE_QUOTED;
};

/** The same value as the JSON form gives. */
export function toYaml(value: unknown): string {
  const scalarStyleRules = [...Object.values(DEFAULT_SCALAR_STYLE_RULES), quoteControls];
  const plain: unknown = JSON.parse(JSON.stringify(value ?? null));
  return escapeControls(dump(plain, { lineWidth: -1, noRefs: true, scalarStyleRules }));
}
