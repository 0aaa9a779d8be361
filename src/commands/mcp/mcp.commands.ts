import { Args, Flags } from '@oclif/core';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { customCommand, helpExamples } from '../../cli/command.ts';
import { createLog } from '../../cli/log.ts';
import { demoFlag, SessionCommand } from '../../cli/session.ts';
import { lowerRole } from '../../core/auth/principal.ts';
import { ROLES, WRITE_TIERS } from '../../core/platform/roles.ts';
import {
  FORCE_DRY_RUN,
  LOCAL_ROLE,
  MCP_ALLOW_SECRETS,
  MCP_UNATTENDED,
  READ_ONLY,
  TOKEN,
} from '../../core/platform/settings/access.ts';
import { CACHE_DIR, CONFIG_DIR, DATA_DIR } from '../../core/platform/settings/directories.ts';
import {
  MCP_BEHIND_PROXY,
  MCP_HOST,
  MCP_PORT,
  MCP_STATELESS,
  MCP_TLS_CERT,
  MCP_TLS_KEY,
  MCP_TRANSPORT,
  MCP_TRUSTED_PROXIES,
  PROFILE,
} from '../../core/platform/settings/mcp.ts';
import { commaList, ENV_FILE, type Setting } from '../../core/platform/settings/settings.ts';
import { invalid } from '../../core/util/errors.ts';
import { CLIENTS } from '../../mcp/client-config.ts';
import { Host } from '../../mcp/host.ts';

export const topics = { mcp: 'Serve the same tools to AI clients' };

const PROFILES = ['carrier', 'innerspace', 'mobility', 'protect'];

const serverFlags = {
  tools: Flags.string({
    description: 'What to list: default, all, or modules and tools, separated by commas',
    helpValue: 'LIST',
  }),
  role: Flags.option({ description: 'The highest role that any caller has', options: ROLES })(),
  'read-only': Flags.boolean({ description: 'Refuse and hide every write' }),
  unattended: Flags.option({
    description: "Up to this tier, a client's confirm is enough, and no person is asked",
    options: WRITE_TIERS,
  })(),
  'allow-secrets': Flags.boolean({ description: 'Let a client with the admin role see secrets' }),
  demo: demoFlag,
};

const httpFlags = {
  host: Flags.string({ description: 'The address to listen on (default: 127.0.0.1)' }),
  port: Flags.integer({ description: 'The port (default: 3000)', min: 0, max: 65_535 }),
  stateless: Flags.boolean({ description: 'Keep no HTTP sessions' }),
  'tls-cert': Flags.string({
    description: 'Speak TLS with this PEM certificate. A renewal needs no restart',
    helpValue: 'FILE',
  }),
  'tls-key': Flags.string({ description: "The certificate's private key", helpValue: 'FILE' }),
  'behind-proxy': Flags.boolean({
    description: 'Allow plain HTTP beyond loopback, since a TLS proxy stands in front',
  }),
  'trusted-proxy': Flags.string({
    description: "Take the caller's address from this proxy's X-Forwarded-For. May be a subnet",
    helpValue: 'ADDRESS',
    multiple: true,
  }),
};

class McpServe extends SessionCommand {
  static override summary = 'Serve MCP, over stdio or HTTP.';
  static override examples = helpExamples([
    ['Serve the demo fleet to the client that starts it', 'mcp serve --demo'],
    ['List the fleet tools directly, and allow no change', 'mcp serve --tools fleet --read-only'],
    ['Serve a team, each with a token', 'mcp serve --http --port 3000'],
    [
      'Serve other machines, over TLS',
      'mcp serve --http --host 0.0.0.0 --tls-cert cert.pem --tls-key key.pem',
    ],
  ]);
  static override flags = {
    ...serverFlags,
    http: Flags.boolean({ description: 'Serve Streamable HTTP at /mcp. Callers need a token' }),
    ...httpFlags,
  };

  async run(): Promise<void> {
    const { flags } = await this.parse(McpServe);
    const { settings } = this.runtimeOptions();
    const http = flags.http || settings.get(MCP_TRANSPORT) !== 'stdio';
    const httpFlag = Object.keys(httpFlags).find((name) => name in flags);
    if (!http && httpFlag) throw invalid(`--${httpFlag} is for an HTTP server.`, 'Add --http.');
    const profile = PROFILES.find((name) => name === settings.get(PROFILE));
    const role = flags.role ?? 'fleet-admin';
    const overrides = variables([
      [LOCAL_ROLE, lowerRole(role, settings.get(LOCAL_ROLE))],
      [READ_ONLY, flags['read-only'] || undefined],
      [MCP_UNATTENDED, flags.unattended],
      [MCP_ALLOW_SECRETS, flags['allow-secrets'] || undefined],
      [MCP_HOST, flags.host],
      [MCP_PORT, flags.port],
      [MCP_STATELESS, flags.stateless || undefined],
      [MCP_TLS_CERT, flags['tls-cert']],
      [MCP_TLS_KEY, flags['tls-key']],
      [MCP_BEHIND_PROXY, flags['behind-proxy'] || undefined],
      [MCP_TRUSTED_PROXIES, flags['trusted-proxy']?.join(',')],
    ]);

    const log = createLog(settings);
    const warn = (message: string) => log('warn', message);
    await this.inLocalSession(
      // Dropping the token would give a stdio client more rights than its user meant it to have.
      { demo: flags.demo, keepsToken: true, longLived: true, overrides, warn },
      async ({ runtime, signal }) => {
        const host = new Host(runtime, commaList.parse(flags.tools || (profile ?? 'default')));
        if (flags.tools)
          await (await import('../../mcp/listing.ts')).checkListed(runtime, host.listed);
        if (http) {
          const { serveHttp } = await import('../../mcp/http/serve.ts');
          await serveHttp(host, { role, stop: signal, log });
        } else {
          if (process.stdin.isTTY)
            this.logToStderr('Waiting for an MCP client. `unifi mcp config` sets one up.');
          await (await import('../../mcp/stdio.ts')).serveStdio(host, signal);
        }
      },
    );
  }
}

class McpConfig extends SessionCommand {
  static override summary = 'Print the settings that connect an AI client. They hold no secret.';
  static override examples = helpExamples([
    ['Set up Claude Desktop', 'mcp config claude-desktop'],
    ['Let Cursor look, but not touch', 'mcp config cursor --read-only'],
    ['Ask a person only about restarts and removals', 'mcp config vscode --unattended write'],
  ]);
  static override args = {
    client: Args.string({
      description: 'The client',
      options: Object.keys(CLIENTS),
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    ...serverFlags,
    json: Flags.boolean({ description: 'Print the settings without saying where they go' }),
  };

  async run(): Promise<void> {
    const { args, flags } = await this.parse(McpConfig);
    const { settings, directories } = this.runtimeOptions();
    const client = CLIENTS[args.client as keyof typeof CLIENTS];
    const serve = [
      ...(flags.tools ? ['--tools', flags.tools] : []),
      ...(flags.role ? ['--role', flags.role] : []),
      ...(flags['read-only'] ? ['--read-only'] : []),
      ...(flags.unattended ? ['--unattended', flags.unattended] : []),
      ...(flags['allow-secrets'] ? ['--allow-secrets'] : []),
      ...(flags.demo ? ['--demo'] : []),
    ];
    // A desktop client has neither the shell's PATH nor its variables, so both are spelt out.
    const envFile = settings.get(ENV_FILE);
    const modes = [LOCAL_ROLE, READ_ONLY, FORCE_DRY_RUN].filter((mode) => settings.isSet(mode));
    const env = variables([
      [DATA_DIR, resolve(directories.data)],
      [CONFIG_DIR, resolve(directories.config)],
      [CACHE_DIR, resolve(directories.cache)],
      [ENV_FILE, envFile && resolve(envFile)],
      ...modes.map((mode): Variable => [mode, settings.get<string | boolean>(mode)]),
    ]);
    // The bundle that holds this code lies directly in dist.
    const program = fileURLToPath(new URL('../bin/run.js', import.meta.url));
    const launch = { command: process.execPath, args: [program, 'mcp', 'serve', ...serve], env };
    this.log(JSON.stringify(client.config(launch), null, 2));
    if (flags.json) return;
    this.logToStderr(`Merge this into ${client.file}.`);
    if (!flags.unattended && !flags['read-only']) {
      this.logToStderr(
        'You will be asked to approve every change. Add --unattended write to be asked only about destructive and administrative ones.',
      );
    }
    this.logToStderr(
      `If you set secrets such as ${TOKEN.name} or UNIFI_API_KEY in your shell, put them in a file and name it with ${ENV_FILE.name}.`,
    );
  }
}

type Variable = [Setting, string | number | boolean | undefined];

function variables(pairs: Variable[]): Record<string, string> {
  const given = pairs.filter(([, value]) => value !== undefined);
  return Object.fromEntries(given.map(([{ name }, value]) => [name, String(value)]));
}

export default {
  'mcp serve': customCommand(McpServe),
  'mcp config': customCommand(McpConfig),
};
