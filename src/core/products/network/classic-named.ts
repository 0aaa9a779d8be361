import { text } from '../../unifi/decode/fields.ts';
import type { JsonObject } from '../../util/values.ts';

export const classicNamed = (row: JsonObject) => ({ id: text(row._id), name: text(row.name) });
