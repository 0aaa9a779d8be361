// `unifi --help`. It leads with examples, and needs neither oclif nor its manifest to be loaded.
import type { Interfaces } from '@oclif/core';

export interface Project extends Interfaces.PJSON {
  description: string;
  /** The first word of each command, with what it is for. */
  overview: Record<string, string>;
}

type Row = [name: string, purpose: string];

const EXAMPLES = {
  'unifi fleet health --demo': 'Look around a simulated fleet',
  'unifi controller add': 'Connect a console or a cloud account',
  'unifi fleet health': 'See what is broken, worst first',
  'unifi fleet find QUERY': 'Find a MAC, an IP address or a name',
  'unifi tools search WORDS': 'Find the command for a job',
};

/** The first word of every command, by job, with the everyday jobs first. */
const GROUPS = {
  'SEE AND EXPLAIN': 'dashboard fleet site device client alert security finding log alarm threat',
  'CHANGE A NETWORK': 'wifi network firewall port-forward port radio wan dns reservation voucher',
  'CHANGE MANY SITES SAFELY': 'config rollout undo approval backup admin audit',
  'SET UP': 'controller doctor worker login logout token store status autocomplete demo',
  'MORE NETWORK SETTINGS':
    'setting route nat vpn ddns acl radius port-profile speed-limit ap-group switching dpi country',
  'OTHER UNIFI PRODUCTS': 'protect access site-manager innerspace mobility carrier',
  'SCRIPTS AND AI CLIENTS': 'mcp tools api connector event bench',
};

export function overview({ description, overview: words }: Project): string {
  const purposes: Project['overview'] = {
    ...words,
    autocomplete: 'Set up shell completion',
    status: 'Show the version, and your name, role and labels',
  };
  const groups = Object.entries(GROUPS).map(([title, names]) => {
    const rows = names.split(' ').flatMap((name): Row[] => {
      const purpose = purposes[name];
      return purpose ? [[name, purpose]] : [];
    });
    return `${title}\n${aligned(rows, Object.keys(purposes))}`;
  });
  return [
    description,
    'USAGE\n  $ unifi COMMAND [--help]',
    `EXAMPLES\n${aligned(Object.entries(EXAMPLES), Object.keys(EXAMPLES))}`,
    `${groups.join('\n\n')}\n`,
  ].join('\n\n');
}

function aligned(rows: Row[], names: string[]): string {
  const width = Math.max(...names.map((name) => name.length));
  return rows.map(([name, purpose]) => `  ${name.padEnd(width)}  ${purpose}`).join('\n');
}
