// Divides the selected sites by the value of a label, for a report on each.
import type { Fleet } from '../../fleet/fleet.ts';
import { consoleLabels, siteLabels } from '../../fleet/labels.ts';
import type { Target } from '../../fleet/model.ts';
import { distinct, selectedPlaces } from '../../fleet/place-key.ts';
import { Selector, type SweepRequest } from '../../fleet/selection.ts';
import { UnifiError } from '../../util/errors.ts';

export function labelValueAt({ controller, console, site }: Target, name: string) {
  const labels = site ? siteLabels(site) : console ? consoleLabels(console) : controller.labels;
  return Object.hasOwn(labels, name) ? labels[name] : undefined;
}

/** Narrows the selection to the sites that have the label, so that no other is asked. */
export function havingLabel(fleet: Fleet, selection: SweepRequest, name: string) {
  const places = selectedPlaces(new Selector(fleet, selection)).map((target) => ({ target }));
  const found = distinct(places, selection).map(({ target }) => labelValueAt(target, name));
  const values = found.filter((value) => value !== undefined);
  if (values.length === 0) {
    throw new UnifiError('not_found', `No selected site has a label named ${name}.`, {
      hint: 'See the sites and their labels with `unifi fleet sites`.',
    });
  }
  const labelsIn: SweepRequest['labelsIn'] = [
    ...(selection.labelsIn ?? []),
    [name, [...new Set(values)]],
  ];
  return { selection: { ...selection, labelsIn }, unlabelled: found.length - values.length };
}
