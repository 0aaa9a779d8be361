// The PINs and cards of users and visitors. A card goes by its printed number, since its token is a secret.
import * as z from 'zod';
import { titleOf } from '../../fleet/model.ts';
import { secret } from '../../tool/inputs.ts';
import { defineTool, listOf } from '../../tool/tool.ts';
import type { ApiRequest } from '../../unifi/api.ts';
import { object, text } from '../../unifi/decode/fields.ts';
import { apiPath } from '../../unifi/envelope.ts';
import { badResponse } from '../../unifi/failures.ts';
import { choose, noId } from '../../util/choose.ts';
import { hasCode, UnifiError } from '../../util/errors.ts';
import { compact } from '../../util/lists.ts';
import type { JsonObject } from '../../util/values.ts';
import {
  type AccessContext,
  type AccessObject,
  identityOf,
  nameInput,
  reading,
  withAccess,
} from './api.ts';
import { type AccessChange, defineChange, removal } from './change.ts';
import {
  type AccessPerson,
  findUser,
  findVisitor,
  readUser,
  readVisitor,
  userInput,
  visitorInput,
} from './people.ts';

const CARDS_PATH = '/credentials/nfc_cards/tokens';

const HOLDERS = {
  user: { input: userInput, find: findUser, read: readUser },
  visitor: { input: visitorInput, find: findVisitor, read: readVisitor },
};

type HolderKind = keyof typeof HOLDERS;

const cardInput = nameInput('The card: its number or alias');

async function readCards({ access }: AccessContext) {
  return (await access.list({ path: CARDS_PATH })).map((row) => ({
    ...identityOf({ id: row.display_id }),
    alias: text(row.alias),
    status: text(row.status),
    holder: text(object(row.user).name),
    holder_id: text(row.user_id),
    token: text(row.token),
  }));
}

async function findCard(context: AccessContext, query: string) {
  const where = titleOf(context);
  const { token, ...card } = choose(await readCards(context), query, {
    kind: 'card',
    where,
    names: ['name', 'alias'],
  });
  if (token === null) throw noId('card', card.name, where);
  return { card, token };
}

const listAccessCards = defineTool({
  ...reading,
  name: 'list_access_cards',
  description: 'List the enrolled NFC cards, and who holds each.',
  tags: ['badges', 'fobs', 'keycards', 'spare'],
  input: {},
  async run(_, context) {
    const cards = await readCards(await withAccess(context));
    return listOf(cards.map(({ token, name, ...card }) => card));
  },
});

const deleteAccessCard = defineChange({
  name: 'delete_access_card',
  tier: 'destructive',
  description:
    'Delete an NFC card, as when it is lost. It must be enrolled at a reader before it can be used again.',
  tags: ['badge', 'fob', 'stolen', 'revoke'],
  input: { card: cardInput },
  async change(input, context) {
    const { card, token } = await findCard(context, input.card);
    return {
      ...removal(card, readCards),
      summary: `Delete the card ${card.name}${card.holder ? `, which ${card.holder} holds` : ''}`,
      request: { method: 'DELETE', path: CARDS_PATH + apiPath`/${token}`, pathSecrets: [token] },
    };
  },
  undo: 'Enrol it again at a reader, in Access.',
});

function cardTool(verb: 'add' | 'remove', kind: HolderKind) {
  const holders = HOLDERS[kind];
  const gives = verb === 'add';
  return defineChange({
    name: `${verb}_access_${kind}_card`,
    tier: 'destructive',
    description: gives
      ? `Give a ${kind} an NFC card that is enrolled, and that nobody holds.`
      : `Take an NFC card from a ${kind}. It stays enrolled.`,
    tags: ['badge', 'fob', 'keycard', gives ? 'assign' : 'unassign'],
    input: { [kind]: holders.input, card: cardInput },
    async change(input, context) {
      const [holder, { card, token }] = await Promise.all([
        holders.find(context, String(input[kind])),
        findCard(context, String(input.card)),
      ]);
      const holds = card.holder_id === holder.id || holder.cards.includes(card.name);
      // Succeeding would read as though the card had stopped working, or had moved.
      if (!holds && card.holder_id !== null) {
        throw new UnifiError(
          'conflict',
          `${titleOf(context)}: ${card.holder ?? 'someone else'} holds the card ${card.name}.`,
          {
            hint: 'Take it from them with `unifi access user remove-card` or `unifi access visitor remove-card`.',
          },
        );
      }
      const path = apiPath`/${kind}s/${holder.id}/nfc_cards` + (gives ? '' : '/delete');
      return {
        summary: gives
          ? `Give the card ${card.name} to ${holder.name}`
          : `Take the card ${card.name} from ${holder.name}`,
        subject: holder,
        request: { method: 'PUT', path, body: { token } },
        before: { holds_card: holds },
        after: { holds_card: gives },
        isDone: holds === gives,
        readBack: async (later) => ({
          holds_card: (await findCard(later, card.name)).card.holder_id === holder.id,
        }),
        result: { card: card.name },
        reversal: {
          tool: `${gives ? 'remove' : 'add'}_access_${kind}_card`,
          input: { [kind]: holder.id, card: card.id },
        },
      };
    },
  });
}

const pinPath = (kind: HolderKind, { id }: AccessObject) => apiPath`/${kind}s/${id}/pin_codes`;

async function sendPin({ access }: AccessContext, request: ApiRequest, pin_code: string) {
  await access.request({ ...request, body: { pin_code } }).catch((error: unknown) => {
    if (!hasCode(error, 'api_error') || error.details?.vendor_code !== 'CODE_SYSTEM_ERROR')
      throw error;
    const hint = 'Access answers like this when the PIN is the one that they already have.';
    throw new UnifiError(error.code, error.message, {
      hint,
      status: error.status,
      details: error.details,
    });
  });
}

/** What setting, generating and removing a PIN have in common. */
function pinChange(kind: HolderKind, holder: AccessPerson, has_pin: boolean) {
  return {
    subject: holder,
    request: { method: has_pin ? 'PUT' : 'DELETE', path: pinPath(kind, holder) },
    before: { has_pin: holder.has_pin },
    after: { has_pin },
    readBack: (later) => HOLDERS[kind].read(later, holder.id),
    warnings: compact(
      holder.has_pin && `The present PIN of ${holder.name} stops working, and cannot be restored.`,
    ),
  } satisfies Partial<AccessChange>;
}

function pinTools(kind: HolderKind) {
  const holders = HOLDERS[kind];
  const common = {
    tier: 'destructive',
    undo: 'Access keeps only a hash of a PIN. Set another, or remove it.',
  } as const;
  const input = { [kind]: holders.input };
  const holderIn = (given: JsonObject, context: AccessContext) =>
    holders.find(context, String(given[kind]));
  return [
    defineChange({
      ...common,
      name: `set_access_${kind}_pin`,
      description: `Give a ${kind} a door PIN of your choice, in place of any that they have.`,
      tags: ['keypad', 'entry code'],
      input: {
        ...input,
        pin_code: secret('The PIN', z.string().regex(/^\d{4,8}$/, 'expected 4 to 8 digits')),
      },
      async change(given, context) {
        const holder = await holderIn(given, context);
        return {
          ...pinChange(kind, holder, true),
          summary: `Set the PIN of ${holder.name}`,
          async send(later, request) {
            await sendPin(later, request, given.pin_code);
            return {};
          },
        };
      },
    }),
    defineChange({
      ...common,
      name: `generate_access_${kind}_pin`,
      description: `Give a ${kind} a new random door PIN, in place of any that they have. It is shown once.`,
      tags: ['keypad', 'entry code', 'forgotten', 'reset'],
      shownOnce: ['pin_code'],
      input,
      async change(given, context) {
        const holder = await holderIn(given, context);
        return {
          ...pinChange(kind, holder, true),
          summary: `Give ${holder.name} a new PIN`,
          async send(later, request) {
            // This only invents a PIN that nobody has.
            const pin_code = text(
              await later.access.request({
                method: 'POST',
                path: '/credentials/pin_codes',
                effect: 'read',
              }),
            );
            if (pin_code === null) throw badResponse(titleOf(later), 'the reply holds no PIN');
            await sendPin(later, request, pin_code);
            return { pin_code };
          },
        };
      },
    }),
    defineChange({
      ...common,
      name: `remove_access_${kind}_pin`,
      description: `Take away a ${kind}'s door PIN.`,
      tags: ['keypad', 'entry code', 'revoke'],
      input,
      async change(given, context) {
        const holder = await holderIn(given, context);
        return {
          ...pinChange(kind, holder, false),
          summary: `Remove the PIN of ${holder.name}`,
          isDone: !holder.has_pin,
        };
      },
    }),
  ];
}

export const credentialTools = [
  listAccessCards,
  deleteAccessCard,
  ...(['user', 'visitor'] as const).flatMap((kind) => [
    cardTool('add', kind),
    cardTool('remove', kind),
    ...pinTools(kind),
  ]),
];
