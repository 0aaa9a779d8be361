// Installs the build's dependencies where they are missing: on a fresh clone, and during
// `npm install -g git+…`, which runs `prepare` without them.
import { execSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const root = new URL('..', import.meta.url);
if (!existsSync(new URL('node_modules/esbuild', root))) {
  const flags = '--global=false --prefix . --include=dev --ignore-scripts --no-audit --no-fund';
  // To stderr, since `npm pack` and `npm run demo` own stdout.
  execSync(`npm ci ${flags}`, { cwd: root, stdio: ['ignore', 2, 2] });
}
