// Rewrites the checked-in files that are derived from the code.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generatedFiles } from './generated/index.js';
import { root } from './generated/product.js';

for (const [path, generate] of Object.entries(generatedFiles)) {
  writeFileSync(join(root, path), await generate());
}
