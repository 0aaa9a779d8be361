// Whether ten times the controllers cost no more than eleven times the time and memory. Each has
// 20 devices and answers over HTTPS at 50 ms latency. Figures are medians of three whole runs, after
// one that probes. The simulator gives each controller a port, so this needs `ulimit -n 12000`.
import { sizedFleet } from '../dist/simulator.js';
import { cleanUp, interleave, ratio, startFleet } from './support/harness.js';

const DEVICES = 20;
const ROWS_FOR_EACH = { inventory: DEVICES, health: 1 };

export default async function () {
  const small = await measure(1000);
  const large = await measure(10_000);
  return Object.keys(ROWS_FOR_EACH).flatMap((question) => {
    const [few, many] = [small[question], large[question]];
    const name = `fleet ${question}, 10,000 controllers against 1,000`;
    return [
      ratio(`${name}: time`, many, few, { atMost: 11 }),
      {
        name: `${name}: memory`,
        value: many.megabytes / few.megabytes,
        unit: '×',
        atMost: 11,
        detail: `${many.megabytes.toFixed(0)} MB against ${few.megabytes.toFixed(0)} MB`,
      },
    ];
  });
}

async function measure(controllers) {
  const size = { controllers, latency: 50, devices: DEVICES, clients: 0 };
  const { unifi } = await startFleet(sizedFleet(size));
  const ask = (question) => async () => {
    const { stdout, ...run } = await unifi(['fleet', question, '--json']);
    const { count, counts } = JSON.parse(stdout);
    if (count !== controllers * ROWS_FOR_EACH[question] || (counts && counts.ok !== controllers)) {
      throw new Error(`fleet ${question} gave ${count} rows: ${JSON.stringify(counts)}`);
    }
    return run;
  };
  await ask('health')();
  const medians = await interleave({ inventory: ask('inventory'), health: ask('health') }, 3);
  await cleanUp();
  return medians;
}
