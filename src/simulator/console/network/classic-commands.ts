// The classic API's way to vouchers, guests and adoption.
import { Refusal } from '../../server/messages.ts';
import { adopt, unadopt, waitingDevices } from '../../state/adoption.ts';
import { legacyId, seconds } from '../../state/facts.ts';
import {
  admitGuest,
  discardVouchers,
  dismissGuest,
  issueVouchers,
  type Voucher,
  vouchersOf,
} from '../../state/hotspot.ts';
import { classic, classicSite, rows } from '../classic/api.ts';
import type { Commands, Order } from '../classic/command.ts';
import { withMac } from '../classic/inventory.ts';
import type { ConsoleModule } from '../context.ts';

const voucherRow = (voucher: Voucher) => ({
  _id: legacyId(voucher.id),
  create_time: seconds(Date.parse(voucher.createdAt)),
  code: voucher.code,
  note: voucher.name,
  quota: voucher.authorizedGuestLimit ?? 0,
  used: voucher.authorizedGuestCount,
  duration: voucher.timeLimitMinutes,
  status: voucher.expired ? 'EXPIRED' : 'VALID_ONE',
  qos_usage_quota: voucher.dataUsageLimitMBytes,
  qos_rate_max_down: voucher.rxRateLimitKbps,
  qos_rate_max_up: voucher.txRateLimitKbps,
});

export const classicVouchers: ConsoleModule = {
  api: classic,
  routes: [
    {
      on: 'GET /s/{site}/stat/voucher',
      handle: (call) => rows(vouchersOf(classicSite(call)).map(voucherRow)),
    },
  ],
};

const limitsIn = ({ fields }: Order) => ({
  dataUsageLimitMBytes: fields.bytes,
  rxRateLimitKbps: fields.down,
  txRateLimitKbps: fields.up,
});

export const hotspotCommands: Commands = {
  'create-voucher'(order) {
    const { n = 1, note, expire, quota } = order.fields;
    const [first] = issueVouchers(order.site, Math.min(Number(n), 1000), {
      name: note ?? '',
      timeLimitMinutes: expire,
      authorizedGuestLimit: quota === 0 ? undefined : quota,
      ...limitsIn(order),
    });
    return first ? [{ create_time: voucherRow(first).create_time }] : [];
  },
  'delete-voucher'({ site, fields }) {
    if (discardVouchers(site, ({ id }) => legacyId(id) === fields._id) > 0) return;
    throw new Refusal(400, 'No such voucher', 'api.err.IdInvalid');
  },
};

const clientIn = ({ site, fields }: Order) =>
  withMac(site.clients, fields.mac, 'api.err.UnknownStation');

export const guestCommands: Commands = {
  'authorize-guest'(order) {
    const limits = { timeLimitMinutes: order.fields.minutes, ...limitsIn(order) };
    admitGuest(order.site, clientIn(order), limits);
  },
  'unauthorize-guest': (order) => dismissGuest(order.site, clientIn(order)),
};

export const adoptionCommands: Commands = {
  adopt: ({ fleet, console, site, fields }) =>
    adopt(
      fleet,
      console,
      site,
      withMac(waitingDevices(console), fields.mac, 'api.err.UnknownDevice'),
    ),
};

export const siteCommands: Commands = {
  'delete-device': ({ site, fields }) =>
    unadopt(site, withMac(site.devices, fields.mac, 'api.err.UnknownDevice')),
};
