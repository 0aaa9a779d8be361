// The layers of docs/architecture.md. Type-only and dynamic imports count like any other.

/** From the top. A layer imports only from those after it. */
const LAYERS = [
  'app',
  'features',
  'products',
  'pipeline',
  'resources',
  'tool',
  'audit',
  'fleet',
  'auth',
  'unifi',
  'platform',
  'util',
];

/** The features that each feature may import. */
const FEATURE_IMPORTS = {
  alerts: ['monitoring'],
  config: ['rollout'],
  diagnostics: ['findings'],
  controllers: ['audit'],
  metrics: ['inventory', 'monitoring', 'worker'],
  monitoring: ['inventory'],
  offboard: ['rollout'],
  report: ['audit', 'config', 'diagnostics', 'findings', 'inventory', 'monitoring', 'security'],
  rollout: ['inventory', 'monitoring'],
  security: ['findings'],
  store: ['discovery'],
  undo: ['rollout'],
  upstreams: ['discovery'],
  worker: ['alerts', 'audit', 'config', 'findings', 'inventory', 'monitoring', 'rollout'],
};

const anyOf = (names) => `(${names.join('|')})`;
const forbid = (name, from, to) => ({ name, severity: 'error', from, to });

export default {
  forbidden: [
    forbid('no-cycle', {}, { circular: true }),
    forbid(
      'no-file-outside-a-layer',
      {},
      { path: '^src/core/', pathNot: `^src/core/${anyOf(LAYERS)}/` },
    ),
    ...LAYERS.slice(1).map((layer, above) =>
      forbid(
        `no-upward-import-from-${layer}`,
        { path: `^src/core/${layer}/` },
        { path: `^src/core/${anyOf(LAYERS.slice(0, above + 1))}/` },
      ),
    ),
    forbid(
      'products-stay-apart',
      { path: '^src/core/products/([^/]+)/' },
      { path: '^src/core/products/', pathNot: '^src/core/products/$1/' },
    ),
    forbid(
      'features-stay-apart',
      {
        path: '^src/core/features/([^/]+)/',
        pathNot: `^src/core/features/${anyOf(Object.keys(FEATURE_IMPORTS))}/`,
      },
      { path: '^src/core/features/', pathNot: '^src/core/features/$1/' },
    ),
    ...Object.entries(FEATURE_IMPORTS).map(([feature, allowed]) =>
      forbid(
        `${feature}-imports-only-listed-features`,
        { path: `^src/core/features/${feature}/` },
        { path: '^src/core/features/', pathNot: `/features/${anyOf([feature, ...allowed])}/` },
      ),
    ),
    forbid(
      'pipeline-is-entered-by-its-index',
      { pathNot: '^src/core/pipeline/' },
      { path: '^src/core/pipeline/', pathNot: '/index\\.ts$' },
    ),
    forbid('core-knows-no-adapter', { path: '^src/core/' }, { pathNot: '^src/core/' }),
    forbid('adapters-know-no-command', { path: '^src/(cli|mcp)/' }, { path: '^src/commands/' }),
    forbid('mcp-knows-no-terminal', { path: '^src/mcp/' }, { path: '^src/(cli|simulator)/' }),
    forbid('simulator-shares-no-code', { path: '^src/simulator/' }, { pathNot: '^src/simulator/' }),
  ],
  options: { includeOnly: '^src/', tsPreCompilationDeps: true },
};
