import { Args, Flags } from '@oclif/core';
import { customCommand, helpExamples } from '../../cli/command.ts';
import { outputFlags, renderOptions } from '../../cli/output.ts';
import { render } from '../../cli/render/render.ts';
import { safe } from '../../cli/render/safe.ts';
import { type Session, SessionCommand } from '../../cli/session.ts';
import { SERVER } from '../../core/platform/settings/remote.ts';
import type { JsonObject } from '../../core/util/values.ts';

async function print({ runtime }: Session, flags: JsonObject, result: JsonObject, text: string) {
  const view = { text: () => safe(text) };
  process.stdout.write((await render(result, view, await renderOptions(flags, runtime))).stdout);
}

class Login extends SessionCommand {
  static override summary = "Run commands through a team's server.";
  static override description =
    'Checks a token with a `unifi mcp serve --http`, and saves it. The token comes from a flag, UNIFI_TOKEN, a hidden prompt or stdin. From then on commands run there, unless given --local.';
  static override examples = helpExamples([
    ['Log in, typing the token', 'login https://unifi.example.com:3000'],
    [
      'Pin a self-signed certificate, from a script',
      'login 192.0.2.10:3000 --fingerprint 3A:5F:… --token-file token.txt',
    ],
  ]);
  static override args = {
    url: Args.string({ description: "The server's address", required: true, ignoreStdin: true }),
  };
  static override flags = {
    'token-file': Flags.string({
      description: 'The token, from a file or - for stdin',
      helpValue: 'PATH',
    }),
    'token-env': Flags.string({
      description: 'The same, from the environment',
      helpValue: 'VARIABLE',
      exclusive: ['token-file'],
    }),
    fingerprint: Flags.string({
      description: 'Trust only the certificate with this SHA-256 fingerprint',
    }),
    ...outputFlags,
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(Login);
    const { logIn } = await import('./log-in.ts');
    // The earlier login is ignored, since it may be the reason for this one.
    await this.inLocalSession({ keepsToken: true }, async (session) => {
      const result = await logIn(args.url, flags, session);
      const { server, caller, role } = result;
      await print(session, flags, result, `Logged in to ${server} as ${caller} (${role}).`);
    });
  }
}

class Logout extends SessionCommand {
  static override summary = 'Forget the server and its token.';
  static override description =
    'Commands run on this machine again. The token stays valid until a fleet-admin revokes it.';
  static override examples = helpExamples([['Log out', 'logout']]);
  static override flags = outputFlags;

  async run(): Promise<void> {
    const { flags } = await this.parse(Logout);
    const { removeLogin } = await import('../../cli/remote/login.ts');
    await this.inLocalSession({}, async (session) => {
      const { directories, settings, warn } = session.runtime;
      const changed = await removeLogin(directories);
      await print(session, flags, { changed }, changed ? 'Logged out.' : 'You were not logged in.');
      if (settings.isSet(SERVER)) warn(`${SERVER.name} is set, so commands still run there.`);
    });
  }
}

export default { login: customCommand(Login), logout: customCommand(Logout) };
