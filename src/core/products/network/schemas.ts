// Request schemas, loaded only when a change is made.
import type { IntegrationSchemas } from '../../resources/write-spec.ts';

export async function schemas(): Promise<IntegrationSchemas> {
  const { networkShapes, olderReleases } = await import('./schemas.generated.ts');
  return { shapes: networkShapes, olderReleases };
}
