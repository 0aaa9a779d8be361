// What the built program and the source say of the product, for the generators beside this file.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

export const root = fileURLToPath(new URL('../..', import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));

const catalogue = readJson('dist/catalogue.json');
export const { tools } = catalogue;
for (const { properties } of tools.map(({ inputSchema }) => inputSchema)) {
  for (const [name, schema] of Object.entries(properties)) {
    if (typeof schema === 'number') properties[name] = catalogue.shared[schema];
  }
}
export const { overview: topics } = readJson('dist/oclif.json');

/** oclif's view of each command, with its `name` as typed and its `tool`, if it has one. */
export const commands = Object.values(readJson('oclif.manifest.json').commands)
  .filter(({ hidden }) => !hidden)
  .map((command) => {
    const name = command.id.replaceAll(':', ' ');
    return { ...command, name, tool: tools.find((tool) => tool.command === name) };
  });

/** Node 20 cannot import TypeScript. */
export async function importSource(path) {
  const options = { absWorkingDir: root, bundle: true, format: 'esm', platform: 'node' };
  // Bundled CommonJS packages still require Node's own modules.
  const js = `const require = (await import('node:module')).createRequire(${JSON.stringify(root)});`;
  const { outputFiles } = await build({
    ...options,
    entryPoints: [path],
    banner: { js },
    write: false,
  });
  return import(
    `data:text/javascript;base64,${Buffer.from(outputFiles[0].text).toString('base64')}`
  );
}

/** The settings of each file in `src/core/platform/settings`, by its name. */
export async function settingsByArea() {
  const isSetting = (value) => typeof value?.name === 'string' && 'schema' in value;
  const areas = readdirSync(join(root, 'src/core/platform/settings')).map(async (file) => {
    const exported = Object.values(await importSource(`src/core/platform/settings/${file}`));
    const settings = exported
      .filter(isSetting)
      .sort((one, other) => (one.name < other.name ? -1 : 1));
    return [file.replace(/\.ts$/, ''), settings];
  });
  return Object.fromEntries(await Promise.all(areas));
}
