import { toolCommand } from '../../cli/command.ts';
import type {
  diagnoseClient,
  diagnoseSite,
} from '../../core/features/diagnostics/diagnose.tools.ts';
import type { getSiteTopology } from '../../core/features/diagnostics/topology/topology.tools.ts';
import { findingsView } from '../findings/findings-view.ts';
import { clientDiagnosisView } from './client-diagnosis-view.ts';
import { topologyView } from './topology-view.ts';

export default {
  'client diagnose': toolCommand<typeof diagnoseClient>({
    tool: 'diagnose_client',
    args: ['client_id'],
    examples: [
      ['See why a laptop is slow', 'client diagnose Laptop --site "Millbrook School"'],
      ['See why a printer keeps dropping off', 'client diagnose Printer -c tern-freight'],
    ],
    view: clientDiagnosisView,
  }),
  'site diagnose': toolCommand<typeof diagnoseSite>({
    tool: 'diagnose_site',
    flagNames: { checks: 'check' },
    examples: [
      ["Find a site's faults", 'site diagnose --site "Millbrook School"'],
      ['Look for bad cables in one region', 'site diagnose --check bad-cable --label region=north'],
    ],
    view: findingsView,
  }),
  'site topology': toolCommand<typeof getSiteTopology>({
    tool: 'get_site_topology',
    examples: [
      ["See a site's wiring and faults", 'site topology --site "Millbrook School"'],
      ['Draw it for a wiki', 'site topology --site "Harbour Dental" --diagram mermaid'],
    ],
    view: topologyView,
  }),
};
