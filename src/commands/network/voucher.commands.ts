import { toolCommand } from '../../cli/command.ts';
import { column, optional, sentence, undoHint } from '../resource-views.ts';

export const topics = { voucher: 'Work with hotspot vouchers' };

const columns = [
  'code',
  'name',
  column('MINUTES', 'timeLimitMinutes', { align: 'right' }),
  column('USED', 'authorizedGuestCount', { align: 'right' }),
  optional('GUESTS', 'authorizedGuestLimit'),
  'expired',
];

export default {
  'voucher list': toolCommand({
    tool: 'list_vouchers',
    examples: [['List the vouchers', 'voucher list --site "Harbour Dental"']],
    view: {
      empty: 'No vouchers.',
      columns,
    },
  }),
  'voucher get': toolCommand({
    tool: 'get_voucher',
    args: ['voucher_id'],
    examples: [
      ['Look one up by its code or name', 'voucher get "Day pass" --site "Harbour Dental"'],
    ],
  }),
  'voucher create': toolCommand({
    tool: 'create_vouchers',
    examples: [
      ['Make twenty day passes', 'voucher create --count 20 --site "Harbour Dental"'],
      [
        'Make a batch to print',
        'voucher create --count 50 --name Conference --duration 8h --download-kbps 5000 --output csv --site "Harbour Dental"',
      ],
    ],
    view: { columns, summary: undoHint },
  }),
  'voucher delete': toolCommand({
    tool: 'delete_voucher',
    args: ['voucher_id'],
    examples: [
      ['Delete one by its code or name', 'voucher delete "Day pass" --site "Harbour Dental"'],
    ],
    view: sentence('Deleted the voucher {name}.'),
  }),
  'voucher prune': toolCommand({
    tool: 'delete_vouchers',
    examples: [
      ['Clear out the expired ones', 'voucher prune --expired --site "Harbour Dental"'],
      ['Withdraw a batch', 'voucher prune --name Conference --site "Harbour Dental"'],
    ],
    view: sentence('Vouchers deleted: {deleted}.'),
  }),
};
