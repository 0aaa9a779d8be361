import { invalid } from '../../errors.ts';
import type { Found } from './api.ts';

/** Some doorbells have a second lens that looks down at the doorstep. */
export function requirePackageCamera({ name, fields }: Found): void {
  if (fields.hasPackageCamera !== false) return;
  throw invalid(`${name} has no package camera.`, 'Leave out "package", or choose a doorbell.');
}
