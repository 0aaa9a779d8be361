// Plausible arguments for any tool, worked out from its schema, so that a new tool needs no new test.
import { catalogue } from '../../src/core/tool/catalogue.ts';

const FIXED = {
  path: 'api/self/sites',
  tool: 'list_devices',
  until: '2h',
  wan: 'WAN2',
  password: 'a long enough phrase',
};
/** Whatever could be taken for a place on the network is given the simulator's address. */
const ADDRESS = /(^|_)(url|host|address|endpoint|target|range|subnet|proxy)s?$/;
const LOCAL_PATH = /^(path|dir|directory|file|out)$/;

/** The arguments that a tool requires: those `known`, and else `word` wherever text will do. */
export function requiredOf({ inputSchema, localOnly }, { word, url, folder, known = {} }) {
  function sample(name, { type, format, items, enum: choices, minimum = 1 }) {
    if (type === 'array') return [sample(name, items)];
    if (choices) return choices[0];
    if (ADDRESS.test(name)) return url;
    if (localOnly && LOCAL_PATH.test(name)) return folder;
    if (format === 'seconds') return 1;
    const plain = { string: word, boolean: true, object: {} }[type];
    return known[name] ?? FIXED[name] ?? plain ?? Math.max(minimum, 1);
  }
  const { properties, required = [] } = inputSchema;
  return Object.fromEntries(required.map((name) => [name, sample(name, properties[name])]));
}

/** The parts of `place` that this tool takes. */
export const aimedAt = ({ inputSchema }, place) =>
  Object.fromEntries(Object.entries(place).filter(([name]) => name in inputSchema.properties));

/**
 * Returns a function that gives real values for a tool's required `THING_id` arguments, each from
 * the first row of the `list_…THINGs` tool whose name is most like its own.
 */
export function idFinder(call, placeOf) {
  const lists = catalogue().filter(({ name }) => name.startsWith('list_'));
  const firstIds = new Map();
  const firstId = (list) => {
    if (!firstIds.has(list)) {
      const rows = call(list.name, aimedAt(list, placeOf(list))).catch(() => ({}));
      firstIds.set(
        list,
        rows.then(({ data }) => data?.[0]?.id),
      );
    }
    return firstIds.get(list);
  };

  return async (tool) => {
    const own = nounsOf(tool.name);
    const likeness = (list) =>
      nounsOf(list.name).reduce((sum, noun) => sum + (own.includes(noun) ? 1 : -1), 0);
    const ids = {};
    for (const name of tool.inputSchema.required ?? []) {
      const thing = /([a-z]+)_ids?$/.exec(name)?.[1];
      const [list] = lists
        .filter((each) => nounsOf(each.name).at(-1) === thing)
        .sort((one, other) => likeness(other) - likeness(one));
      if (list) ids[name] = await firstId(list);
    }
    return ids;
  };
}

const nounsOf = (name) =>
  name
    .split('_')
    .slice(1)
    .map((word) => word.replace(/ies$/, 'y').replace(/s$/, ''));
