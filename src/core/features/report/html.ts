import escapeHtml from 'escape-html';

type Content = Html | string | number | null | undefined | false | Content[];

/** Markup that this program wrote. Anything else put into `html` stays text. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  // The indentation of templates would be most of a large report.
  const compact = (part: string) => part.replace(/\n\s+/g, '\n');
  return new Html(parts.map((part, at) => compact(part) + markupOf(values[at])).join(''));
}

function markupOf(content: Content): string {
  if (content instanceof Html) return content.markup;
  if (Array.isArray(content)) return content.map(markupOf).join('');
  return content === null || content === undefined || content === false
    ? ''
    : escapeHtml(String(content));
}

export interface TableColumn<Row> {
  title: string;
  cell: (row: Row) => Content;
  class?: 'name' | 'number' | 'brief' | 'wide' | 'half';
}

/** A page must stay readable, so a long table says how much it leaves out. */
const LONGEST_TABLE = 250;

export function table<Row>(rows: Row[], empty: string, columns: TableColumn<Row>[]): Html {
  if (rows.length === 0) return html`<p class="empty">${empty}</p>`;
  const head = columns.map(
    (column) => html`<th scope="col" class="${column.class}">${column.title}</th>`,
  );
  const line = (row: Row) =>
    html`<tr>
      ${columns.map((column) => html`<td class="${column.class}">${column.cell(row) ?? '–'}</td>`)}
    </tr>`;
  return html`<div class="scroll">
      <table>
        <thead>
          <tr>
            ${head}
          </tr>
        </thead>
        <tbody>
          ${rows.slice(0, LONGEST_TABLE).map(line)}
        </tbody>
      </table>
    </div>
    ${rows.length > LONGEST_TABLE && html`<p class="note">The first ${LONGEST_TABLE} of ${rows.length} are shown.</p>`}`;
}

export function tile(name: string, figure: string | number | null, note: string): Html {
  return html`<div>
    <dt>${name}</dt>
    <dd>${figure ?? '–'}</dd>
    <dd class="note">${note}</dd>
  </div>`;
}
