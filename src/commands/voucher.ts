import { toolCommand } from '../cli/command.ts';
import { column, optional } from '../cli/resource-views.ts';

export const topics = { voucher: 'Work with hotspot vouchers' };

export default {
  'voucher list': toolCommand({
    tool: 'list_vouchers',
    examples: [['List the vouchers', 'voucher list --site "Harbour Dental"']],
    view: {
      empty: 'No vouchers.',
      columns: [
        'code',
        'name',
        column('MINUTES', 'timeLimitMinutes', { align: 'right' }),
        column('USED', 'authorizedGuestCount', { align: 'right' }),
        optional('GUESTS', 'authorizedGuestLimit'),
        'expired',
      ],
    },
  }),
  'voucher get': toolCommand({
    tool: 'get_voucher',
    args: ['voucher_id'],
    examples: [
      ['Look one up by its code or name', 'voucher get "Day pass" --site "Harbour Dental"'],
    ],
  }),
};
