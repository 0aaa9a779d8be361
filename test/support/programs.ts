// Debian's programs that some tests need. Under CI=true those tests run regardless, and fail.
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

const FOLDERS = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin'];

export function findProgram(name) {
  const path = FOLDERS.map((folder) => join(folder, name)).find((one) => existsSync(one));
  return { path: path ?? name, skip: !path && process.env.CI !== 'true' };
}
