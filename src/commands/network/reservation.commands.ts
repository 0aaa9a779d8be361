import { reservations } from '../../core/products/network/clients/reservation.resource.ts';
import { resourceCommands } from '../resource-commands.ts';
import { column, reversible } from '../resource-views.ts';

export const topics = { reservation: 'Give clients fixed addresses and local DNS names' };

const SITE = '--site "Harbour Dental"';

export default resourceCommands(reservations, 'reservation', {
  columns: [
    { header: 'CLIENT', value: (row) => row.name ?? row.hostname },
    column('IP', 'fixed_ip'),
    column('MAC', 'mac'),
    column('NETWORK', 'network_name'),
    {
      header: 'DNS NAME',
      value: (row) => (row.local_dns_record_enabled ? row.local_dns_record : null),
    },
  ],
  list: [['List them', `reservation list ${SITE}`]],
  get: [['Show one', `reservation get Printer ${SITE}`]],
  create: {
    args: ['client', 'ip'],
    view: reversible('Reserved {fixed_ip} for {mac}.'),
    examples: [
      [
        'Reserve an address, with a local name',
        `reservation create 02:00:5e:20:00:09 10.20.0.240 --dns-name scanner.office.example ${SITE}`,
      ],
    ],
  },
  update: {
    view: reversible('Updated the reservation of {fixed_ip}.'),
    examples: [['Change the address', `reservation update Printer --ip 10.20.0.241 ${SITE}`]],
  },
  delete: {
    view: reversible('Released the address of {name}.'),
    examples: [['Release the address', `reservation delete Printer ${SITE}`]],
  },
});
