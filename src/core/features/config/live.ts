// A site's configuration as its controller has it now. Each request is sent at most once.
import { TimeLimit } from '../../platform/http/time-limit.ts';
import type { Collection } from '../../resources/collection.ts';
import { ResourceEditor } from '../../resources/editor.ts';
import { openPortable } from '../../resources/portable.ts';
import type { SiteContext } from '../../tool/context.ts';
import type { ConsoleApi } from '../../unifi/api.ts';
import { number } from '../../unifi/decode/fields.ts';
import { LiveObject } from './live-object.ts';
import type { ConfigSection } from './sections.ts';

export interface LiveSection {
  collection: Collection;
  /** In the order that they apply, where the section is ordered. */
  objects: LiveObject[];
}

export interface LiveSite {
  /** Its API repeats the answer to any read that it has already made. */
  place: SiteContext;
  /** Rejects with `unsupported` where the site or the connection cannot have the section. */
  read: (section: ConfigSection) => Promise<LiveSection>;
}

export function openLiveSite(context: SiteContext): LiveSite {
  // A site takes dozens of requests here, where most sweeps send it two or three.
  TimeLimit.of(context.signal)?.restartOnAnswers();
  const place = { ...context, api: withCachedReads(context.api), lists: new Map() };
  const sections = new Map<ConfigSection, Promise<LiveSection>>();
  return {
    place,
    read(section) {
      const live = sections.get(section) ?? readSection(section, place);
      sections.set(section, live);
      return live;
    },
  };
}

async function readSection({ resource, spec }: ConfigSection, place: SiteContext) {
  const collection = await openPortable(resource, place);
  const { adapter } = collection;
  const editor = new ResourceEditor(collection, spec);
  const rows = adapter ? await adapter.rows(place) : (await collection.list()).data;
  const objects = rows.map((row) => new LiveObject(editor, row));
  const indexOf = ({ shown }: LiveObject) => number(shown.index) ?? 0;
  if (resource.ordered) objects.sort((one, other) => indexOf(one) - indexOf(other));
  return { collection, objects };
}

/** For reading only: nothing that is sent through it may change the site. */
function withCachedReads(api: ConsoleApi): ConsoleApi {
  const answers = new Map<string, unknown>();
  const cached = <Client extends object>(client: Client, name: string): Client =>
    new Proxy(client, {
      get(target, property) {
        const member: unknown = Reflect.get(target, property);
        if (property === 'classic') return cached(member as object, 'classic');
        if (typeof member !== 'function') return member;
        return (...args: unknown[]) => {
          // A site has circular references, and is the same in every call.
          const plain = args.filter((arg) => !(arg instanceof Object && 'shortName' in arg));
          const key = `${name}.${String(property)}${JSON.stringify(plain)}`;
          if (!answers.has(key)) {
            const answer: unknown = member.apply(target, args);
            answers.set(key, property === 'integration' ? cached(answer as object, key) : answer);
          }
          return answers.get(key);
        };
      },
    });
  return cached(api, 'api');
}
