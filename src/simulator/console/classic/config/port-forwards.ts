import { portForwardsOf } from '../../../state/firewall.ts';
import { type Collection, refusal } from './collection.ts';
import { ownRows } from './rows.ts';

const isSeveral = (ports: unknown) => /[,-]/.test(String(ports));

export const portForwards: Collection = {
  name: 'portforward',
  store: ownRows(portForwardsOf),
  required: ['name', 'proto', 'dst_port', 'fwd', 'fwd_port'],
  admit(row) {
    if (isSeveral(row.dst_port) && !isSeveral(row.fwd_port)) {
      throw refusal('IncorrectMultiportFwdPort');
    }
  },
};
