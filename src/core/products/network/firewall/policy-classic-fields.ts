// A firewall policy as the v2 API keeps it.
import {
  enumField,
  type FieldMapping,
  type FieldTable,
  switchField,
  textField,
} from '../../../resources/field-table.ts';
import { number, object, text, texts } from '../../../unifi/decode/fields.ts';
import { valueAt } from '../../../util/fields.ts';
import type { JsonObject } from '../../../util/values.ts';
import { sideField } from './policy-classic-sides.ts';

const protocolField: FieldMapping = {
  show(row) {
    const protocol = text(row.protocol) ?? 'all';
    const matchOpposite = row.match_opposite_protocol === true;
    if (protocol === 'all') return undefined;
    if (protocol === 'tcp_udp') {
      // The Integration API has no such opposite, but hiding it would misstate the policy.
      return {
        type: 'PRESET',
        preset: { name: 'TCP_UDP' },
        ...(matchOpposite && { matchOpposite }),
      };
    }
    if (/^\d+$/.test(protocol)) {
      return { type: 'PROTOCOL_NUMBER', protocolNumber: Number(protocol), matchOpposite };
    }
    const icmpType = protocol === 'icmpv6' ? row.icmp_v6_typename : row.icmp_typename;
    const isTyped = protocol.startsWith('icmp') && (text(icmpType) ?? 'ANY') !== 'ANY';
    const name = protocol.toUpperCase().replaceAll('-', '_');
    return {
      type: 'NAMED_PROTOCOL',
      protocol: { name, ...(isTyped && { typenameFilter: icmpType }) },
      matchOpposite,
    };
  },
  store(value) {
    const { type, protocol, preset, protocolNumber, matchOpposite } = object(value);
    const { name, typenameFilter = 'ANY' } = object(protocol ?? preset);
    const word = (text(name ?? protocolNumber) ?? 'all').toLowerCase();
    return {
      protocol: type === 'PRESET' ? word : word.replaceAll('_', '-'),
      match_opposite_protocol: matchOpposite === true,
      icmp_typename: word === 'icmp' ? typenameFilter : 'ANY',
      icmp_v6_typename: word === 'icmpv6' ? typenameFilter : 'ANY',
    };
  },
};

const DAYS = ['MONDAY', 'TUESDAY', 'WEDNESDAY', 'THURSDAY', 'FRIDAY', 'SATURDAY', 'SUNDAY'];
const shortDay = (day: string) => day.slice(0, 3).toLowerCase();

/** A row keeps the fields of the modes that it had before, so each mode shows only its own. */
const scheduleField: FieldMapping = {
  show(row) {
    const schedule = object(row.schedule);
    const mode = text(schedule.mode) ?? 'ALWAYS';
    if (mode === 'ALWAYS') return undefined;
    const { time_range_start: startTime, time_range_end: stopTime } = schedule;
    const days = DAYS.filter((day) => texts(schedule.repeat_on_days).includes(shortDay(day)));
    return {
      mode,
      ...(schedule.time_all_day !== true && { timeFilter: { startTime, stopTime } }),
      ...(['EVERY_WEEK', 'CUSTOM'].includes(mode) && { repeatOnDays: days }),
      ...(mode === 'ONE_TIME_ONLY' && { date: schedule.date }),
      ...(mode === 'CUSTOM' && { startDate: schedule.date_start, stopDate: schedule.date_end }),
    };
  },
  store(value) {
    const { mode, timeFilter, repeatOnDays, date, startDate, stopDate } = object(value);
    if (mode === undefined) return { 'schedule.mode': 'ALWAYS' };
    return {
      'schedule.mode': mode,
      'schedule.time_all_day': timeFilter === undefined,
      'schedule.time_range_start': valueAt(timeFilter, 'startTime'),
      'schedule.time_range_end': valueAt(timeFilter, 'stopTime'),
      'schedule.repeat_on_days': texts(repeatOnDays).map(shortDay),
      'schedule.date': date,
      'schedule.date_start': startDate,
      'schedule.date_end': stopDate,
    };
  },
};

const statesField: FieldMapping = {
  show({ connection_state_type: type, connection_states: states }) {
    if (type === 'RESPOND_ONLY') return ['ESTABLISHED', 'RELATED'];
    return type === 'CUSTOM' ? texts(states) : undefined;
  },
  store: (states) => ({
    connection_state_type: states === undefined ? 'ALL' : 'CUSTOM',
    connection_states: texts(states),
  }),
};

const ipsecType = enumField('match_ip_sec_type', {
  MATCH_ENCRYPTED: 'MATCH_IP_SEC',
  MATCH_NOT_ENCRYPTED: 'MATCH_NON_IP_SEC',
});

function originOf({ predefined, origin_type, origin_id }: JsonObject): string {
  if (predefined !== true) return 'USER_DEFINED';
  return (origin_type ?? origin_id) ? 'DERIVED' : 'SYSTEM_DEFINED';
}

export const policyFields: FieldTable = {
  name: textField('name'),
  description: { ...textField('description'), show: (row) => text(row.description) ?? undefined },
  enabled: switchField('enabled'),
  index: { show: (row) => number(row.index) },
  'action.type': textField('action'),
  'action.allowReturnTraffic': {
    show: (row) => (row.action === 'ALLOW' ? row.create_allow_respond === true : undefined),
    store: (value) => ({ create_allow_respond: value === true }),
  },
  source: sideField('source'),
  destination: sideField('destination'),
  'ipProtocolScope.ipVersion': enumField('ip_version', { IPV4_AND_IPV6: 'BOTH' }),
  'ipProtocolScope.protocolFilter': protocolField,
  connectionStateFilter: statesField,
  ipsecFilter: {
    show: (row) => (row.match_ip_sec === true ? ipsecType.show(row) : undefined),
    store: (value, policy) => ({
      match_ip_sec: value !== undefined,
      ...ipsecType.store?.(value, policy),
    }),
  },
  loggingEnabled: switchField('logging'),
  schedule: scheduleField,
  'metadata.origin': { show: originOf },
};
