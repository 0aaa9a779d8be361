import { html } from './html.ts';

export const STYLE = html`<style>
  :root {
    --ink: #17212f;
    --soft: #5b6779;
    --rule: #e1e6ed;
    --accent: #1f5fbf;
    --ok: #4fb286;
    --degraded: #f0b43c;
    --down: #c62f3b;
    --unknown: #dde2e9;
  }
  * {
    box-sizing: border-box;
    print-color-adjust: exact;
  }
  body {
    margin: 0;
    background: #f2f4f8;
    color: var(--ink);
    font:
      14px/1.45 system-ui,
      'Segoe UI',
      Helvetica,
      Arial,
      sans-serif;
    font-variant-numeric: tabular-nums;
  }
  main {
    max-width: 1000px;
    margin: 32px auto;
    padding: 48px 56px;
    background: white;
    border-top: 5px solid var(--accent);
    border-radius: 6px;
    box-shadow: 0 1px 8px #17212f1a;
  }
  h1,
  td,
  figure,
  .note {
    overflow-wrap: anywhere;
  }
  h1 {
    margin: 2px 0;
    font-size: 2.2em;
    line-height: 1.2;
  }
  h2 {
    margin: 2.2em 0 0.5em;
    font-size: 1.25em;
    break-after: avoid;
  }
  h3 {
    margin: 1.6em 0 0.3em;
    font-size: 1em;
    break-after: avoid;
  }
  .checks {
    break-inside: avoid;
  }
  .checks ul {
    display: grid;
    grid-template-columns: repeat(2, minmax(0, 1fr));
    gap: 0 2.5em;
    margin: 0;
    padding: 0;
  }
  .checks li {
    display: flex;
    align-items: center;
    justify-content: space-between;
    gap: 1em;
    padding: 0.35em 0;
    border-bottom: 1px solid var(--rule);
  }
  .checks li > span {
    display: grid;
    flex: none;
    gap: 2px;
    justify-items: end;
  }
  header {
    display: flex;
    align-items: flex-end;
    justify-content: space-between;
    gap: 2em;
  }
  .provider {
    flex: none;
    max-width: 35%;
    overflow-wrap: anywhere;
    text-align: right;
  }
  .provider img {
    max-width: min(100%, 15em);
    height: 4em;
    object-fit: contain;
    object-position: right;
  }
  header p {
    margin: 0;
    color: var(--soft);
  }
  header .kind {
    color: var(--accent);
    font-size: 0.85em;
    font-weight: 600;
    letter-spacing: 0.08em;
    text-transform: uppercase;
  }
  .tiles,
  .cards {
    display: grid;
    gap: 12px;
  }
  .tiles {
    grid-template-columns: repeat(4, 1fr);
    margin: 2em 0 0;
  }
  .tiles div,
  figure {
    margin: 0;
    padding: 1em 1.1em;
    border: 1px solid var(--rule);
    border-radius: 6px;
    break-inside: avoid;
  }
  dt {
    color: var(--soft);
  }
  dd {
    margin: 0;
    font-size: 1.9em;
    font-weight: 650;
  }
  .note,
  .key,
  small,
  figure p,
  figcaption span,
  footer {
    color: var(--soft);
    font-size: 0.86em;
    font-weight: 400;
  }
  small {
    display: block;
  }
  .empty {
    margin: 0;
    padding: 0.8em 1em;
    background: #f6f8fa;
    border-radius: 6px;
    color: var(--soft);
  }
  table {
    width: 100%;
    border-collapse: collapse;
  }
  th,
  td {
    padding: 0.5em 0 0.5em 1.2em;
    border-bottom: 1px solid var(--rule);
    text-align: left;
  }
  th:first-child,
  td:first-child {
    padding-left: 0;
  }
  th {
    border-color: #b9c2cf;
    color: var(--soft);
    font-size: 0.86em;
    font-weight: 600;
    white-space: nowrap;
  }
  tr {
    break-inside: avoid;
  }
  td.name {
    width: 22%;
    font-weight: 600;
  }
  td.half {
    width: 44%;
  }
  .wide {
    width: 48%;
  }
  .number {
    text-align: right;
  }
  .number,
  .brief {
    white-space: nowrap;
  }
  .badge {
    padding: 0.15em 0.7em;
    border-radius: 1em;
    background: #eceff3;
    font-size: 0.86em;
    font-weight: 600;
  }
  .badge.ok,
  .spread .current {
    background: #e0f3ea;
    color: #14613f;
  }
  .badge.degraded,
  .spread .behind {
    background: #fdf0d0;
    color: #774f00;
  }
  .badge.down {
    background: #fbe3e5;
    color: #a11f2a;
  }
  .badge.unchecked {
    outline: 1px dashed var(--soft);
    outline-offset: -1px;
    background: none;
  }
  .spread {
    display: flex;
    flex-wrap: wrap;
    gap: 2px;
  }
  .spread span {
    padding: 0.15em 0.7em;
    border-radius: 3px;
    background: #eceff3;
    font-size: 0.86em;
  }
  .key {
    display: flex;
    flex-wrap: wrap;
    gap: 0.3em 1.5em;
    margin: 0 0 0.8em;
    break-after: avoid;
  }
  .key i {
    display: inline-block;
    width: 0.8em;
    height: 0.8em;
    margin-right: 0.5em;
    background: currentColor;
  }
  .key .mean,
  .key .peak {
    width: 1.4em;
    height: 2px;
    vertical-align: middle;
  }
  .ok {
    color: var(--ok);
  }
  .degraded {
    color: var(--degraded);
  }
  .down {
    color: var(--down);
  }
  .unknown {
    color: var(--unknown);
  }
  .badge.unknown {
    color: var(--soft);
  }
  .mean {
    color: var(--accent);
  }
  .peak {
    color: #a3bde4;
  }
  svg {
    display: block;
    width: 100%;
  }
  rect {
    fill: currentColor;
  }
  .strip {
    height: 1.5em;
  }
  .cards {
    grid-template-columns: repeat(2, minmax(0, 1fr));
  }
  figcaption {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 1em;
    margin-bottom: 0.5em;
  }
  figure p {
    margin: 0.4em 0 0;
  }
  .chart text {
    fill: var(--soft);
    font-size: 10px;
  }
  .chart path {
    fill: none;
    stroke: currentColor;
    stroke-width: 1.8;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .chart .grid {
    stroke: var(--rule);
    stroke-width: 1;
  }
  footer {
    margin-top: 3em;
    break-inside: avoid;
  }
  @media screen and (max-width: 760px) {
    main {
      margin: 0;
      padding: 24px 16px;
    }
    .tiles {
      grid-template-columns: repeat(2, 1fr);
    }
    .cards,
    .checks ul {
      grid-template-columns: minmax(0, 1fr);
    }
    .scroll {
      overflow-x: auto;
    }
    table {
      min-width: 620px;
    }
  }
  @page {
    margin: 16mm 14mm;
    @bottom-right {
      content: counter(page) ' of ' counter(pages);
      color: #5b6779;
      font: 8pt sans-serif;
    }
  }
  @media print {
    body {
      background: none;
      font-size: 8.5pt;
    }
    main {
      max-width: none;
      margin: 0;
      padding: 1.5em 1px 0;
      border-radius: 0;
      box-shadow: none;
    }
  }
</style>`;
