import { join } from 'node:path';
import type { Runtime } from '../../../platform/runtime.ts';

export const journalPath = ({ directories }: Runtime) => join(directories.data, 'usage.jsonl');
