// The data that checks read. Each source is read at most once for a site.
import type { Site } from '../../fleet/model.ts';
import type { ConsoleApi } from '../../unifi/api.ts';

export interface Source<Data> {
  /** Completes "Could not read …", as in "the Wi-Fi networks". */
  what: string;
  /** Returns only the fields that checks use, so that the reply itself can be freed. */
  read(reader: SiteReader): Promise<Data>;
}

export function defineSource<Data>(what: string, read: Source<Data>['read']): Source<Data> {
  return { what, read };
}

export class SiteReader {
  readonly api: ConsoleApi;
  readonly site: Site;
  readonly #reads = new Map<Source<unknown>, Promise<unknown>>();

  constructor(api: ConsoleApi, site: Site) {
    this.api = api;
    this.site = site;
  }

  get<Data>(source: Source<Data>): Promise<Data> {
    const reading = this.#reads.get(source) ?? source.read(this);
    this.#reads.set(source, reading);
    return reading as Promise<Data>;
  }
}
