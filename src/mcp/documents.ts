// A tool's `documents` must be exact, since they are sent back, and a model sees only cleaned text.
import type { ContentBlock } from '@modelcontextprotocol/server';
import { parseAllDocuments } from 'yaml';
import * as z from 'zod';
import { isNameField } from '../core/util/seen-names.ts';
import { cleanName } from '../core/util/untrusted-text.ts';
import type { JsonObject } from '../core/util/values.ts';
import { cleanText } from './untrusted.ts';

const yamlDocuments = z.array(z.looseObject({ source: z.string(), content: z.string() })).min(1);

const WITHHELD =
  'It has a name that is very long or has hidden characters, so it is attached as a file. ' +
  'The other documents are incomplete without it. Ask the operator to rename the object, or to use the command line.';

/** Moves each document that would need cleaning out of the result, and into a blob. */
export function detachDocuments(tool: string, result: JsonObject) {
  const given = yamlDocuments.safeParse(result.documents).data;
  const attachments: ContentBlock[] = [];
  if (!given) return { described: result, attachments };
  const documents = [];
  for (const { content, ...document } of given) {
    if (isClean(content)) {
      documents.push({ ...document, content });
      continue;
    }
    const uri = `unifi://file/${tool}/${encodeURIComponent(document.source)}`;
    const blob = Buffer.from(content).toString('base64');
    attachments.push({ type: 'resource', resource: { uri, mimeType: 'application/yaml', blob } });
    documents.push({ ...document, attached: true, hint: WITHHELD });
  }
  return { described: { ...result, documents }, attachments };
}

/** The values are judged as well as the text, in which quoting can disguise a name. */
function isClean(content: string): boolean {
  const isCleanValue = (value: unknown, isName: boolean): boolean => {
    if (typeof value === 'string') return (isName ? cleanName : cleanText)(value) === value;
    if (Array.isArray(value)) return value.every((item) => isCleanValue(item, isName));
    return Object.entries(value ?? {}).every(
      ([key, inner]) => isCleanValue(key, true) && isCleanValue(inner, isNameField(key)),
    );
  };
  return (
    cleanText(content) === content &&
    parseAllDocuments(content).every((document) => isCleanValue(document.toJS(), false))
  );
}
