// Installs the CLI that we measure against, and the Bun that it needs, in a scratch folder.
import { execFile } from 'node:child_process';
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { pathOf } from './harness.js';

const BUN = `@oven/bun-${process.platform}-${process.arch === 'arm64' ? 'aarch64' : process.arch}`;
const PACKAGES = ['unifi-cli@0.1.0', `${BUN}@1.5.0`];

/** Resolves to `{program, args}`, after which come the peer's own arguments. */
export async function installPeer() {
  const folder = pathOf('.cache/peer');
  const program = join(folder, 'node_modules', BUN, 'bin/bun');
  const script = join(folder, 'node_modules/unifi-cli/src/index.ts');
  if (!existsSync(program) || !existsSync(script)) {
    mkdirSync(folder, { recursive: true });
    const options = ['--prefix', folder, '--ignore-scripts', '--no-audit', '--no-fund'];
    await promisify(execFile)('npm', ['install', ...options, ...PACKAGES], { cwd: folder });
  }
  return { program, args: [script] };
}
