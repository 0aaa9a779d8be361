// The PINs and cards of users and visitors.
import { createHash, randomInt } from 'node:crypto';
import { fieldsOf } from '../../server/messages.ts';
import {
  type AccessRoute,
  byId,
  paged,
  PAGING,
  refuseUnless,
  requireValid,
  success,
} from './api.ts';
import { accessOf, type AccessState, fullName, type Holder } from './state.ts';

const holdersOf = ({ users, visitors }: AccessState): Holder[] => [...users, ...visitors];

export function credentialsOf({ id, pin }: Holder, { cards }: AccessState) {
  return {
    pin_code: pin === null ? null : { token: createHash('sha256').update(pin).digest('hex') },
    nfc_cards: cards
      .filter(({ holderId }) => holderId === id)
      .map(({ display_id, token }) => ({ id: display_id, type: 'ua_card', token })),
  };
}

export function releaseCards({ id }: Holder, { cards }: AccessState): void {
  for (const card of cards) if (card.holderId === id) card.holderId = null;
}

function cardWith(token: unknown, { cards }: AccessState) {
  const card = cards.find((one) => one.token === token);
  refuseUnless(card, 'CODE_CREDS_NFC_CARD_INVALID', 'The NFC card is invalid.');
  return card;
}

function holderRoutes(kind: 'user' | 'visitor'): AccessRoute[] {
  const route = (
    on: AccessRoute['on'],
    change: (holder: Holder, state: AccessState, fields: Record<string, unknown>) => void,
  ): AccessRoute => ({
    on,
    scope: `edit:${kind}`,
    handle({ console, param, body }) {
      const state = accessOf(console);
      change(byId<Holder>(state[`${kind}s`], param('id')), state, fieldsOf(body ?? {}));
      return success();
    },
  });
  return [
    route(`PUT /${kind}s/{id}/pin_codes`, (holder, state, { pin_code: pin }) => {
      requireValid(typeof pin === 'string');
      refuseUnless(
        /^\d{4,8}$/.test(pin),
        'CODE_CREDS_PIN_CODE_CREDS_LENGTH_INVALID',
        'The PIN code length does not meet the preset requirements.',
      );
      refuseUnless(pin !== holder.pin, 'CODE_SYSTEM_ERROR', 'Server system error.');
      const isFree = holdersOf(state).every((other) => other.pin !== pin);
      refuseUnless(
        isFree,
        'CODE_CREDS_PIN_CODE_CREDS_ALREADY_EXIST',
        'The PIN code already exists.',
      );
      holder.pin = pin;
    }),
    route(`DELETE /${kind}s/{id}/pin_codes`, (holder) => {
      holder.pin = null;
    }),
    route(`PUT /${kind}s/{id}/nfc_cards`, (holder, state, { token, force_add }) => {
      const card = cardWith(token, state);
      refuseUnless(
        card.holderId === null || force_add === true,
        'CODE_CREDS_NFC_HAS_BIND_USER',
        'The NFC card is assigned to another user.',
      );
      card.holderId = holder.id;
    }),
    route(`PUT /${kind}s/{id}/nfc_cards/delete`, (holder, state, { token }) => {
      const card = cardWith(token, state);
      if (card.holderId === holder.id) card.holderId = null;
    }),
  ];
}

export const credentialRoutes: AccessRoute[] = [
  ...holderRoutes('user'),
  ...holderRoutes('visitor'),
  {
    on: 'POST /credentials/pin_codes',
    scope: 'view:credential',
    handle: () => success(String(randomInt(10_000_000, 100_000_000))),
  },
  {
    on: 'GET /credentials/nfc_cards/tokens',
    scope: 'view:credential',
    query: PAGING,
    handle({ console, query }) {
      const state = accessOf(console);
      const cards = state.cards.map(({ display_id, token, holderId }) => {
        const holder = holdersOf(state).find(({ id }) => id === holderId);
        return {
          display_id,
          token,
          alias: '',
          card_type: 'ua_card',
          status: holder ? 'assigned' : 'pending',
          user_id: holder?.id ?? '',
          user: holder ? { id: holder.id, name: fullName(holder) } : {},
        };
      });
      return paged(cards, query);
    },
  },
  {
    on: 'DELETE /credentials/nfc_cards/tokens/{token}',
    scope: 'edit:credential',
    handle({ console, param }) {
      const state = accessOf(console);
      state.cards.splice(state.cards.indexOf(cardWith(param('token'), state)), 1);
      return success('success');
    },
  },
];
