import { toolCommand, type ToolCommandSpec } from '../../cli/command.ts';
import { outputFlag } from '../../cli/output.ts';
import { FORMATS } from '../../cli/render/render.ts';
import { endingView } from '../../cli/render/rollout-status.ts';
import type {
  diffConfig,
  getConfigSchema,
  validateConfig,
} from '../../core/features/config/config.tools.ts';
import type { rolloutStatus } from '../../core/features/rollout/manage.tools.ts';
import { diffView } from './diff-view.ts';

export const topics = { config: 'Keep the configuration of many sites in files' };

type FileSyntax = Pick<ToolCommandSpec, 'args' | 'flagNames' | 'prepare'>;

const fromFiles = ({ withSecrets }: { withSecrets: boolean }): FileSyntax => ({
  args: ['documents'],
  flagNames: { secrets: null },
  async prepare(input, _, { runtime: { settings } }) {
    const { readFiles, readSecrets } = await import('./local-documents.ts');
    const path = String(input.documents);
    const documents = await readFiles(path, settings);
    const secrets = withSecrets && { secrets: await readSecrets(documents, path, settings) };
    return { ...input, documents, ...secrets };
  },
});

export default {
  'config validate': toolCommand<typeof validateConfig>({
    ...fromFiles({ withSecrets: false }),
    tool: 'validate_config',
    examples: [['Check a directory of files', 'config validate examples/standard']],
    view: { text: ({ files, entries }) => `Valid. Files: ${files}. Entries: ${entries}.` },
  }),

  'config diff': toolCommand<typeof diffConfig>({
    ...fromFiles({ withSecrets: true }),
    tool: 'diff_config',
    extraFlags: { output: outputFlag([...FORMATS, 'markdown']) },
    examples: [
      ['See where sites have drifted', 'config diff examples/standard'],
      ['As a comment for a pull request', 'config diff examples/standard --output markdown'],
    ],
    view: diffView,
  }),

  'config apply': toolCommand<typeof rolloutStatus>({
    ...fromFiles({ withSecrets: true }),
    tool: 'apply_config',
    examples: [
      ['See the plan', 'config apply examples/standard --dry-run'],
      ['Make it so', 'config apply examples/standard --soak 0'],
    ],
    view: endingView,
  }),

  'config schema': toolCommand<typeof getConfigSchema>({
    tool: 'get_config_schema',
    examples: [['Print the schema, to save it for an editor', 'config schema']],
    view: { text: ({ schema }) => schema },
  }),
};
