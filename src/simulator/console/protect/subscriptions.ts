// The two WebSockets. Messages go through the saved state, so another demo process hears them too.
import { found, type Reply } from '../../server/messages.ts';
import { Random } from '../../state/random.ts';
import { slot } from '../../state/slot.ts';
import type { Console, Fleet } from '../../state/types.ts';
import { demand, type Routes } from './api.ts';
import { estateOf } from './estate.ts';

type Channel = 'devices' | 'events';

const KEPT = 200;

interface Journal {
  written: number;
  entries: { number: number; channel: Channel; message: unknown }[];
}

const journalOf = slot<Console, Journal>('protect-journal', () => ({ written: 0, entries: [] }));

/** Sends a message to whoever is subscribed now. */
export function announce(console: Console, channel: Channel, message: unknown): void {
  const journal = journalOf(console);
  const entry = { number: ++journal.written, channel, message };
  journal.entries = [...journal.entries, entry].slice(-KEPT);
}

/** So that there is always something to watch: each second a camera sees, and a sensor measures. */
function ambient(console: Console, channel: Channel, second: number): unknown[] {
  const random = new Random(`${console.seed}/${second}`);
  const { cameras, sensors } = estateOf(console).things;
  if (channel === 'devices') {
    const stats = { temperature: { value: random.integer(190, 200) / 10, status: 'neutral' } };
    return sensors.map(({ id, modelKey }) => ({ type: 'update', item: { id, modelKey, stats } }));
  }
  const watching = cameras.filter(({ state }) => state === 'CONNECTED');
  const camera = watching[second % watching.length];
  const seen = random.pick([
    { type: 'motion' },
    { type: 'smartDetectZone', smartDetectTypes: [random.pick(['person', 'vehicle'])] },
  ]);
  const item = { id: random.hex(24), modelKey: 'event', start: second * 1000, ...seen };
  return camera ? [{ type: 'add', item: { ...item, device: camera.id } }] : [];
}

function subscribe(fleet: Fleet, subscribed: Console, channel: Channel): Reply {
  const thisSecond = () => Math.floor(Date.now() / 1000);
  let [heard, second] = [journalOf(subscribed).written, thisSecond()];
  return {
    status: 101,
    news() {
      // The demo replaces its consoles whenever another process has changed one.
      const current = fleet.consoles.find(({ name }) => name === subscribed.name);
      const console = found(current, subscribed.name);
      const { entries, written } = journalOf(console);
      const fresh = entries.filter((entry) => entry.number > heard && entry.channel === channel);
      const passing = thisSecond() > second ? ambient(console, channel, thisSecond()) : [];
      [heard, second] = [written, thisSecond()];
      return [...fresh.map(({ message }) => message), ...passing];
    },
  };
}

export const subscriptionRoutes: Routes = (['devices', 'events'] as const).map((channel) => ({
  on: `GET /v1/subscribe/${channel}`,
  handle({ fleet, console, headers }) {
    demand(headers.upgrade === 'websocket', 'Upgrade Required', 426);
    return subscribe(fleet, console, channel);
  },
}));
