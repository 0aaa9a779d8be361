import { NOTICE, page, prose, table } from './markdown.js';
import { importSource } from './product.js';

export async function checkReference() {
  const { CHECK_SUITES } = await importSource('src/core/app/check-suites.ts');
  const row = ({ id, severity, rule }) => [`\`${id}\``, severity, prose(rule)];
  return page(
    '# Checks',
    NOTICE,
    'Each severity is the worst that the check gives. [Diagnoses and the security review](diagnostics.md#results) explains the results, and how to accept one.',
    Object.entries(CHECK_SUITES).map(([command, checks]) => [
      `## \`unifi ${command}\``,
      table(['Check', 'Severity', 'Fires when'], checks.map(row)),
    ]),
  );
}
