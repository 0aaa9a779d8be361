// Finds an alert's place in the registry, and decides who may be told of it.
import { DuplicateRoutes } from '../../fleet/duplicate-routes.ts';
import type { Fleet } from '../../fleet/fleet.ts';
import { carries, consoleLabels, siteLabels } from '../../fleet/labels.ts';
import {
  type Console,
  type Controller,
  placeOf,
  presentConsoles,
  presentSites,
  type Target,
} from '../../fleet/model.ts';
import { idOfKey, placeName } from '../../fleet/place-key.ts';
import type { AlertRow } from '../../platform/store/tables/alerts.ts';
import type { PlaceKey } from '../../platform/store/tables/history.ts';
import { cleanName } from '../../util/untrusted-text.ts';
import type { Labels } from '../../util/values.ts';
import type { ShownAlert } from './message.ts';

export class AlertPlaces {
  readonly #controllers: Map<string, Controller>;
  /** Every channel asks about the same alerts. */
  readonly #labels = new WeakMap<PlaceKey, Labels[]>();
  #duplicates: DuplicateRoutes | undefined;

  constructor(fleet: Fleet) {
    this.#controllers = new Map(fleet.controllers().map((one) => [one.id, one]));
  }

  get controllerCount(): number {
    return [...this.#controllers.values()].filter(({ enabled }) => enabled).length;
  }

  /** Its controller was removed or disabled, so no check will ever resolve it. */
  isUnwatched({ controller_id }: Pick<PlaceKey, 'controller_id'>): boolean {
    return controller_id !== '' && !this.#controllers.get(controller_id)?.enabled;
  }

  /** As much of the place as the registry knows. */
  find({ controller_id, console_id, site }: PlaceKey): Target | undefined {
    const controller = this.#controllers.get(controller_id);
    const console = controller?.consoles.get(console_id);
    return controller && { controller, console, site: console?.sites.get(site) };
  }

  /** False once its controller, console or site has been removed. */
  exists(key: PlaceKey): boolean {
    const target = this.find(key);
    if (!target) return key.controller_id === '';
    return key.site ? target.site !== undefined : !key.console_id || target.console !== undefined;
  }

  /** Whether every site at the place carries these labels. */
  isWithin(key: PlaceKey, labels: Labels): boolean {
    if (Object.keys(labels).length === 0) return true;
    let found = this.#labels.get(key);
    if (!found) {
      const target = this.find(key);
      found = target ? labelsAt(target) : [{}];
      this.#labels.set(key, found);
    }
    return found.every((ofSite) => carries(ofSite, labels));
  }

  /** The same for a site by every route to it. */
  identityOf(key: PlaceKey): string {
    const console = this.find(key)?.console;
    if (!console) return idOfKey(key);
    this.#duplicates ??= new DuplicateRoutes(
      [...this.#controllers.values()].flatMap(presentConsoles),
    );
    return this.#duplicates.placeOf(console, key.site);
  }

  show(alert: AlertRow): ShownAlert {
    const { id, summary, detail, since, flapping, command } = alert;
    const target = this.find(alert);
    const place = target && placeOf(target);
    const clean = (name: string | null | undefined) => (name ? cleanName(name) : null);
    return {
      id,
      name: clean(target && placeName(target)),
      controller: clean(place?.controller),
      console: clean(place?.console),
      site: clean(place?.site),
      summary,
      detail,
      since: new Date(since).toISOString(),
      resolved_at: null,
      flapping: flapping === 1,
      command,
    };
  }
}

function labelsAt({ controller, console, site }: Target): Labels[] {
  if (site) return [siteLabels(site)];
  const ofConsole = (one: Console) =>
    presentSites(one).length > 0 ? presentSites(one).map(siteLabels) : [consoleLabels(one)];
  if (console) return ofConsole(console);
  const below = presentConsoles(controller).flatMap(ofConsole);
  // An account also holds hosts that are not yet listed, so it needs the labels itself.
  return controller.type === 'local' && below.length > 0 ? below : [controller.labels, ...below];
}
