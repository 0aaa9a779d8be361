// What each AI client needs in its settings to start this server. None of it is secret.
import type { JsonObject } from '../core/util/values.ts';

interface Launch {
  command: string;
  args: string[];
  env?: Record<string, string>;
}

interface Client {
  /** Where the user puts it. */
  file: string;
  config: (launch: Launch) => JsonObject;
}

const usual = (launch: Launch) => ({ mcpServers: { unifi: launch } });

export const CLIENTS = {
  'claude-desktop': {
    file: 'claude_desktop_config.json (Settings, Developer, Edit Config)',
    config: usual,
  },
  'claude-code': { file: '.mcp.json in your project', config: usual },
  cursor: { file: '~/.cursor/mcp.json, or .cursor/mcp.json in your project', config: usual },
  vscode: {
    file: '.vscode/mcp.json in your project',
    config: (launch) => ({ servers: { unifi: { type: 'stdio', ...launch } } }),
  },
} satisfies Record<string, Client>;
