// The statements that write the registry. Each sets only its own columns, so that what one process
// learns never overwrites what another has just edited.
import type { Updateable } from 'kysely';
import type { Writer } from '../platform/store/store.ts';
import type { Tables } from '../platform/store/tables/index.ts';
import type { Console, Controller, Site } from './model.ts';

export function saveProperty(writer: Writer, name: string, value: string) {
  return writer
    .insertInto('properties')
    .values({ name, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
    .execute();
}

/** Gives the environment's controller a row for its consoles, sites and snapshots to belong to. */
export function saveAnchor(writer: Writer, { id }: Controller) {
  return writer
    .insertInto('controllers')
    .values({ id, registered: 0, name: id, revision: id, config: '{}', sealed: null })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export function saveConsole(
  writer: Writer,
  { controller, id }: Console,
  columns: Updateable<Tables['consoles']>,
) {
  return writer
    .insertInto('consoles')
    .values({ controller_id: controller.id, id, labels: '{}', present: 1, ...columns })
    .onConflict((conflict) => conflict.columns(['controller_id', 'id']).doUpdateSet(columns))
    .execute();
}

export function saveSite(writer: Writer, site: Site, edited: { labels?: string } = {}) {
  const learned = {
    name: site.name,
    uuid: site.uuid,
    legacy_id: site.legacyId,
    gateway_mac: site.gatewayMac,
    present: Number(site.present),
    forgotten: Number(site.forgotten),
    ...edited,
  };
  return writer
    .insertInto('sites')
    .values({ ...siteKey(site), labels: '{}', ...learned })
    .onConflict((conflict) =>
      conflict.columns(['controller_id', 'console_id', 'short_name']).doUpdateSet(learned),
    )
    .execute();
}

export function siteKey({ console, shortName }: Site) {
  return { controller_id: console.controller.id, console_id: console.id, short_name: shortName };
}
