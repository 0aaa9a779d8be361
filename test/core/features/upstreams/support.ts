import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Home, ROOT } from '../../../support/cli.ts';
import { openCaller } from '../../../support/in-process.ts';

export const CONFIRMED = { controls: { confirm: true } };

export function replica(home, name, mood = 'well') {
  const folder = join(home.directory, name);
  mkdirSync(folder);
  const notes = (file) =>
    existsSync(join(folder, file))
      ? readFileSync(join(folder, file), 'utf8')
          .trim()
          .split('\n')
          .map((line) => JSON.parse(line))
      : [];
  const become = (next) => writeFileSync(join(folder, 'mood'), next);
  become(mood);
  return {
    command: [process.execPath, join(ROOT, 'test/core/features/upstreams/replica.js'), folder],
    become,
    calls: () => notes('calls'),
    pids: () => notes('pids'),
  };
}

/** A home with trusted replicas of these names, and a caller in it. */
export async function withReplicas(names, env = {}) {
  const home = new Home(env);
  const setUp = openCaller(home);
  const replicas = {};
  for (const name of names) {
    const { command } = (replicas[name] = replica(home, name));
    await setUp.call('add_upstream', { name, command, trust_hints: true }, CONFIRMED);
  }
  await setUp.runtime.close();
  return { home, ...replicas, ...openCaller(home) };
}

/** The command lines of live processes. One that only awaits its parent's notice is dead. */
export function running(...selection) {
  const { stdout } = spawnSync('ps', ['-ww', '-o', 'stat=,args=', ...selection], {
    encoding: 'utf8',
  });
  return stdout.split('\n').filter((line) => line.trim() && !line.trim().startsWith('Z'));
}
