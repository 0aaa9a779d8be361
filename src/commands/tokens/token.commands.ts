import { toolCommand } from '../../cli/command.ts';
import { formatLabels } from '../../cli/render/format.ts';
import { formatTime } from '../../cli/render/time.ts';
import type * as tokens from '../../core/features/tokens/tokens.tools.ts';
import type { ResultOf } from '../../core/tool/tool.ts';

export const topics = {
  token: 'Issue and revoke access for people, scripts and AI clients',
};

type Token = ResultOf<typeof tokens.listApiTokens>['data'][number];

const day = (time: string | null) => (time ? formatTime(time).slice(0, 10) : 'never');

function limitsOf(token: Token): string {
  const allowed = [...(token.allow_modules ?? []), ...(token.allow_tools ?? [])];
  const denied = [...token.deny_modules, ...token.deny_tools];
  return [
    token.preset,
    formatLabels(token.controller_labels),
    allowed.length > 0 && `only ${allowed.join(', ')}`,
    denied.length > 0 && `not ${denied.join(', ')}`,
    token.unattended && `unattended up to ${token.unattended}`,
    token.needs_approval && 'needs approval',
  ]
    .filter(Boolean)
    .join('; ');
}

export default {
  'token create': toolCommand<typeof tokens.createApiToken>({
    tool: 'create_api_token',
    args: ['name'],
    flagNames: { controller_labels: 'label' },
    examples: [
      ['Let a dashboard read', 'token create dashboard --role viewer'],
      [
        "Let one customer's helpdesk work on its own sites",
        'token create acme-desk --preset helpdesk --label customer=acme',
      ],
      [
        "Have a second person approve each of a trainee's changes",
        'token create trainee --role admin --needs-approval',
      ],
      [
        'Let a contractor read one customer for two weeks',
        'token create contractor --role viewer --label customer=harbour-dental --expires-in-days 14',
      ],
      [
        'Let automation make ordinary changes over MCP with nobody asked',
        'token create robot --role operator --unattended write',
      ],
      ['Save the token alone', 'token create ci --role viewer --confirm > ci.token'],
    ],
    view: {
      text: ({ token, warning, metadata: { name, role, preset, expires_at } }, screen) =>
        screen.width === null
          ? token
          : `Issued ${name} (${preset ?? role}, expires ${day(expires_at)}). ${warning}\n\n${token}`,
      summary: () =>
        'Give it when logging in to a server, in UNIFI_TOKEN, or to an AI client as its bearer token.',
    },
  }),

  'token list': toolCommand<typeof tokens.listApiTokens>({
    tool: 'list_api_tokens',
    examples: [['See who has access', 'token list']],
    view: {
      empty: 'No tokens. Issue one with `unifi token create`.',
      columns: [
        'name',
        'role',
        {
          header: 'STATUS',
          value: (row) => row.status,
          tone: (row) => (row.status === 'active' ? 'good' : 'dim'),
        },
        { header: 'EXPIRES', value: (row) => day(row.expires_at) },
        { header: 'LAST USED', value: (row) => day(row.last_used_at) },
        { header: 'LIMITS', value: limitsOf, wrap: true },
      ],
    },
  }),

  'token revoke': toolCommand<typeof tokens.revokeApiToken>({
    tool: 'revoke_api_token',
    args: ['name'],
    examples: [['End its access now', 'token revoke dashboard']],
    view: { text: ({ revoked }) => `Revoked ${revoked.name}.` },
  }),

  'token set-role': toolCommand<typeof tokens.updateApiTokenRole>({
    tool: 'update_api_token_role',
    args: ['name', 'role'],
    examples: [['Let it make changes', 'token set-role dashboard operator']],
    view: { text: ({ updated }) => `${updated.name} now has the ${updated.role} role.` },
  }),
};
