// The classic API gives a model's code, and the official APIs its name. These are the common ones.
const NAMES = new Map([
  ['U7LT', 'AC Lite'],
  ['U7LR', 'AC LR'],
  ['U7PG2', 'AC Pro'],
  ['U7MSH', 'AC Mesh'],
  ['U7NHD', 'Nano HD'],
  ['UAL6', 'U6 Lite'],
  ['UALR6v2', 'U6 LR'],
  ['UAP6MP', 'U6 Pro'],
  ['UAPL6', 'U6+'],
  ['U6M', 'U6 Mesh'],
  ['U6ENT', 'U6 Enterprise'],
  ['USMINI', 'USW Flex Mini'],
  ['USL8LP', 'USW Lite 8 PoE'],
  ['USL16LP', 'USW Lite 16 PoE'],
  ['USL16P', 'USW 16 PoE'],
  ['USL24P', 'USW 24 PoE'],
  ['USL48P', 'USW 48 PoE'],
  ['US24PRO', 'USW Pro 24 PoE'],
  ['US48PRO', 'USW Pro 48 PoE'],
  ['UDMPRO', 'UDM Pro'],
  ['UDMPROSE', 'UDM SE'],
  ['UDRULT', 'UCG Ultra'],
]);

export function modelName(model: string): string {
  return NAMES.get(model) ?? model;
}
