// How a terminal shows a client's path, and then the findings along it.
import type { Column, View } from '../../cli/render/view.ts';
import type { PathHop } from '../../core/features/diagnostics/client-path.ts';
import type { FindingRow, Findings } from '../../core/features/findings/result.ts';
import { findingsText, findingsView } from '../findings/findings-view.ts';

const HOP_COLUMNS: Column<PathHop>[] = [
  { header: 'PATH', value: ({ name }) => name },
  { header: 'STATE', value: ({ detail }) => detail, wrap: true },
];

export const clientDiagnosisView: View<Findings & { path: PathHop[] }, FindingRow> = {
  async text({ path, data }, screen) {
    const { table } = await import('../../cli/render/table.ts');
    const parts = [await table(path, HOP_COLUMNS, screen), await findingsText(data, screen)];
    return parts.filter(Boolean).join('\n\n');
  },
  summary: (result) => findingsView.summary?.(result),
};
