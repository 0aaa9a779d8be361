// A controller's settings, as given by a flag, an argument or a row of a file.
import * as z from 'zod';
import { pairs, secret } from '../../tool/inputs.ts';

const text = (description: string) => z.string().trim().max(2048).describe(description);

export const controllerFields = z
  .object({
    display_name: text('A free name, for people'),
    type: z
      .enum(['local', 'cloud'])
      .describe('A console or controller (default), or a cloud account'),
    url: text('Its address, such as 192.168.1.1 or https://unifi.example.com:8443'),
    api_key: secret('The API key'),
    username: text('A local administrator, where there is no API key'),
    password: secret("That administrator's password"),
    totp_secret: secret("That login's second factor: its base32 secret, or otpauth:// URI"),
    fingerprint: text('The SHA-256 of its certificate, to pin. Empty removes the pin'),
    ca: z.string().meta({ description: 'PEM roots that sign its certificate', format: 'file' }),
    insecure: z.boolean().describe('Accept any certificate from this controller'),
    proxy: text('An HTTP proxy for this controller. Empty removes it'),
    platform: z
      .enum(['auto', 'unifi-os', 'self-hosted'])
      .describe('Overrides detection, behind a reverse proxy'),
    access_token: secret('A token made in UniFi Access, which does not take the API key'),
    access_url: text(
      "The address of Access (default: the console's, port 12445). Empty disconnects it",
    ),
    access_fingerprint: text('The SHA-256 of the certificate of Access, to pin'),
    default_site: text('The site that a read uses when it names none'),
    labels: pairs('Its labels, which its sites inherit. They are replaced whole'),
    enabled: z.boolean().describe('Whether commands may use it'),
  })
  .partial();

export type ControllerFields = z.output<typeof controllerFields>;
