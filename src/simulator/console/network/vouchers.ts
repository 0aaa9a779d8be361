import { fieldsOf, json, Refusal } from '../../server/messages.ts';
import { discardVouchers, issueVouchers, type Terms, vouchersOf } from '../../state/hotspot.ts';
import type { ConsoleModule } from '../context.ts';
import { byId, FILTERED, network, networkSite, page } from './api.ts';
import { parseFilter } from './filter.ts';

const PATH = '/v1/sites/{siteId}/hotspot/vouchers';

const FILTERABLE = [
  ...['id', 'createdAt', 'name', 'code', 'authorizedGuestLimit', 'authorizedGuestCount'],
  ...['activatedAt', 'expiresAt', 'expired', 'timeLimitMinutes', 'dataUsageLimitMBytes'],
  ...['rxRateLimitKbps', 'txRateLimitKbps'],
];

export const networkVouchers: ConsoleModule = {
  api: network,
  routes: [
    {
      on: `GET ${PATH}`,
      query: FILTERED,
      handle(call) {
        const paging = { filterable: FILTERABLE, fallback: 100, most: 1000 };
        return page(call, vouchersOf(networkSite(call)), (voucher) => voucher, paging);
      },
    },
    {
      on: `GET ${PATH}/{id}`,
      handle: (call) => json(byId(call, 'id', vouchersOf(networkSite(call)))),
    },
    {
      on: `POST ${PATH}`,
      handle(call) {
        const { count = 1, ...terms } = fieldsOf(call.body);
        if (typeof count !== 'number' || count < 1 || count > 1000) {
          throw new Refusal(400, 'count must be between 1 and 1000');
        }
        const vouchers = issueVouchers(networkSite(call), count, terms as unknown as Terms);
        return json({ vouchers }, 201);
      },
    },
    {
      on: `DELETE ${PATH}`,
      query: ['filter'],
      handle(call) {
        const test = parseFilter(call.query.get('filter') ?? '', FILTERABLE);
        return json({ vouchersDeleted: discardVouchers(networkSite(call), test) });
      },
    },
    {
      on: `DELETE ${PATH}/{id}`,
      handle(call) {
        const site = networkSite(call);
        const voucher = byId(call, 'id', vouchersOf(site));
        return json({ vouchersDeleted: discardVouchers(site, (one) => one === voucher) });
      },
    },
  ],
};
