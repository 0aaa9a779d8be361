// The provider's name and logo.
import * as z from 'zod';
import { invalid } from '../../util/errors.ts';

/** Every report of a run holds a copy. */
const MOST_LOGO_KB = 512;

const SIGNATURES = {
  'image/png': /^\x89PNG/,
  'image/jpeg': /^\xff\xd8\xff/,
  'image/gif': /^GIF8[79]a/,
  'image/webp': /^RIFF.{4}WEBP/s,
  // A browser draws an SVG only if it names its namespace.
  'image/svg+xml':
    /^(\xef\xbb\xbf)?\s*<(?!html|!doctype html).*xmlns=["']http:\/\/www\.w3\.org\/2000\/svg/is,
};

export const brandingInput = {
  provider: z.string().trim().min(1).max(200).optional().describe('Who prepared the report'),
  logo: z
    .string()
    .optional()
    .meta({ description: "The provider's logo, in base64", contentEncoding: 'base64' }),
};

export interface Branding {
  provider: string | undefined;
  /** A data URL for an `img`, in which an SVG can neither run a script nor fetch anything. */
  logo: string | undefined;
}

export function brandingOf({ provider, logo }: Partial<Branding>): Branding {
  return {
    provider,
    logo: logo === undefined ? undefined : dataUrlOf(Buffer.from(logo, 'base64')),
  };
}

function dataUrlOf(image: Buffer): string {
  if (image.length > MOST_LOGO_KB * 1024) {
    throw invalid(
      `The logo is over ${MOST_LOGO_KB} KB.`,
      'Scale it down: 600 pixels wide is enough.',
    );
  }
  const bytes = image.toString('latin1');
  const [type] = Object.entries(SIGNATURES).find(([, signature]) => signature.test(bytes)) ?? [];
  if (type) return `data:${type};base64,${image.toString('base64')}`;
  throw invalid(
    'The logo is not a PNG, JPEG, GIF, WebP or SVG image.',
    'Export it as one of those.',
  );
}
