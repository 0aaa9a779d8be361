// Pads the simulator's device and client rows to the size of real ones. Like those, the padding is
// hundreds of short fields, which cost far more to parse than one long string.
const ROW_BYTES = { '/stat/device': 30_000, '/stat/sta': 1600 };
const FIELDS_IN_A_TABLE_ROW = 40;

const field = (index) => [
  `counter_field_${index}`,
  [index * 7_919_113, index * 0.371, index % 3 === 0, `value-${index}`][index % 4],
];
const TABLE_ROW = JSON.stringify(
  Object.fromEntries(Array.from({ length: FIELDS_IN_A_TABLE_ROW }, (_, index) => field(index))),
);

function padded(row, bytes) {
  const text = JSON.stringify(row);
  const count = Math.max(0, Math.ceil((bytes - text.length) / TABLE_ROW.length));
  return `${text.slice(0, -1)},"other_table":[${Array(count).fill(TABLE_ROW).join()}]}`;
}

export function padReplies(simulator) {
  simulator.transform((reply, { path }) => {
    const bytes = ROW_BYTES[path.slice(path.lastIndexOf('/stat/'))];
    if (!bytes) return;
    const rows = reply.body.data.map((row) => padded(row, bytes));
    reply.body = `{"meta":{"rc":"ok"},"data":[${rows.join()}]}`;
  });
}
