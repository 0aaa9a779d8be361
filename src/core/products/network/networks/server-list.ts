import { isIPv4 } from 'node:net';
import * as z from 'zod';
import { oneOrMore } from '../../../resources/one-or-more.ts';

const NO_SERVERS = ['', 'auto', 'none'];

const isAddressOrNone = (item: string) => isIPv4(item) || NO_SERVERS.includes(item.toLowerCase());

/** The input for a list of IPv4 servers. */
export const servers = (description: string) =>
  oneOrMore(z.string().trim().refine(isAddressOrNone, 'must be an IPv4 address'), description);

/** Without the words that stand for no servers. */
export const addressesIn = (list: string[]) => list.filter((item) => isIPv4(item));
