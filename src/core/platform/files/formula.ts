// A spreadsheet runs a cell that begins with one of these signs, and shows it as text after an
// apostrophe. A cell that already looks guarded is guarded again, so reading undoes writing.
const FORMULA = /^['\s]*[=+\-@＝＋－＠]/;

export function guardFormula(cell: string): string {
  return FORMULA.test(cell) ? `'${cell}` : cell;
}

export function unguardFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell) ? cell.slice(1) : cell;
}
