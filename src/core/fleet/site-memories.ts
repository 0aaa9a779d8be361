// Stores what checks learn of each site: its WAN priorities, its device roles and its working lines.
import { duringOutage } from '../platform/store/outage.ts';
import type { Store, Writer } from '../platform/store/store.ts';
import { PLACE_KEY } from '../platform/store/tables/history.ts';
import type { SiteMemoryTables } from '../platform/store/tables/site-memory.ts';
import type { ConsoleApi } from '../unifi/api.ts';
import type { SiteIdentity, SiteStatus } from '../unifi/model.ts';
import type { SiteLayout, SiteMemory } from '../unifi/site-memory.ts';
import { batches } from '../util/lists.ts';
import type { Console, Controller } from './model.ts';
import { idOfKey, rowsByPlace } from './place-key.ts';

type LayoutRow = SiteMemoryTables['site_layouts'];
type LineRow = SiteMemoryTables['wan_lines'];

const LINE_KEY = [...PLACE_KEY, 'port'] as const;

interface SitePlace {
  console: Console;
  shortName: string;
}

const keyOfSite = ({ console, shortName }: SitePlace) => ({
  controller_id: console.controller.id,
  console_id: console.id,
  site: shortName,
});

const controllerIdsOf = (rows: (LayoutRow | LineRow)[]) => rows.map((row) => row.controller_id);

async function readRows({ read }: Store, controllers: Controller[]) {
  const targets = controllers.map((controller) => ({ controller }));
  const layouts = rowsByPlace(targets, (ids) =>
    read.selectFrom('site_layouts').selectAll().where('controller_id', 'in', ids).execute(),
  );
  const lines = rowsByPlace(targets, (ids) =>
    read.selectFrom('wan_lines').selectAll().where('controller_id', 'in', ids).execute(),
  );
  const stored = await duringOutage(undefined, Promise.all([layouts, lines]));
  return { layouts: stored?.[0], lines: stored?.[1] };
}

export class SiteMemories {
  readonly #store: Store;
  readonly #stored: Awaited<ReturnType<typeof readRows>>;
  readonly #recalled = new Map<string, SiteMemory>();

  private constructor(store: Store, stored: Awaited<ReturnType<typeof readRows>>) {
    this.#store = store;
    this.#stored = stored;
  }

  static async load(context: { store: () => Promise<Store> }, controllers: Controller[]) {
    const store = await context.store();
    return new SiteMemories(store, await readRows(store, controllers));
  }

  of(site: SitePlace): SiteMemory {
    const id = idOfKey(keyOfSite(site));
    let memory = this.#recalled.get(id);
    if (!memory) {
      const lines = this.#stored.lines?.get(id) ?? [];
      memory = {
        layout: JSON.parse(this.#storedLayout(id)) as SiteLayout,
        lines: new Map(lines.map(({ port, retired }) => [port, retired ? 'retired' : 'worked'])),
      };
      this.#recalled.set(id, memory);
    }
    return memory;
  }

  /**
   * Reads the status of a console's sites, using what is stored about them, and stores what
   * changed.
   */
  async status(api: ConsoleApi, console: Console, wanted: (site: SiteIdentity) => boolean) {
    const answer = await api.status(wanted, ({ shortName }) => this.of({ console, shortName }));
    this.save(answer.statuses.map((status) => [console, status]));
    return answer;
  }

  /** Writes only what has changed, which in most checks is nothing. */
  save(statuses: [Console, SiteStatus][]): void {
    const layouts = new Map<string, LayoutRow>();
    const lines = new Map<string, LineRow>();
    for (const [console, { site, wanPorts }] of statuses) {
      const place = { console, shortName: site.shortName };
      const [key, memory] = [keyOfSite(place), this.of(place)];
      const [id, layout] = [idOfKey(key), JSON.stringify(memory.layout)];
      if (layout !== this.#storedLayout(id)) layouts.set(id, { ...key, layout });
      for (const { name: port, up, hasWorked } of wanPorts) {
        const known = memory.lines.get(port);
        const isNews = known === undefined ? up || hasWorked : known === 'retired' && up;
        if (isNews) lines.set(`${id}\n${port}`, { ...key, port, retired: 0 });
      }
    }
    if (layouts.size + lines.size === 0) return;
    const ids = controllerIdsOf([...layouts.values(), ...lines.values()]);
    this.#store.writeLaterFor(ids, async (writer) => {
      await saveLayouts(writer, [...layouts.values()]);
      await saveLines(writer, [...lines.values()]);
    });
  }

  #storedLayout(id: string): string {
    return this.#stored.layouts?.get(id)?.[0]?.layout ?? '{}';
  }
}

export async function retireLine(store: Store, routes: SitePlace[], port: string): Promise<void> {
  // The check that found the line may not have been written yet.
  await store.flush();
  const rows = routes.map((site) => ({ ...keyOfSite(site), port, retired: 1 }));
  await store.writeFor(controllerIdsOf(rows), (writer) => saveLines(writer, rows));
}

async function saveLayouts(writer: Writer, rows: LayoutRow[]): Promise<void> {
  for (const batch of batches(rows)) {
    await writer
      .insertInto('site_layouts')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(PLACE_KEY).doUpdateSet((row) => ({ layout: row.ref('excluded.layout') })),
      )
      .execute();
  }
}

async function saveLines(writer: Writer, rows: LineRow[]): Promise<void> {
  for (const batch of batches(rows)) {
    await writer
      .insertInto('wan_lines')
      .values(batch)
      .onConflict((conflict) =>
        conflict.columns(LINE_KEY).doUpdateSet((row) => ({ retired: row.ref('excluded.retired') })),
      )
      .execute();
  }
}
