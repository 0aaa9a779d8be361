import { sizedFleet } from '../dist/simulator.js';
import { interleave, PROGRAM, ratio, startFleet, timed } from './support/harness.js';

export default async function () {
  const { env } = await startFleet(sizedFleet({ controllers: 10 }));
  const node =
    (...args) =>
    () =>
      timed(process.execPath, args, { env });
  const { bare, help, list } = await interleave(
    {
      bare: node('-e', '0'),
      help: node(PROGRAM, '--help'),
      list: node(PROGRAM, 'controller', 'list'),
    },
    31,
  );
  return [
    ratio('unifi --help against node -e 0', help, bare, { atMost: 1.6 }),
    ratio('unifi controller list against node -e 0', list, bare, { atMost: 4.5 }),
  ];
}
