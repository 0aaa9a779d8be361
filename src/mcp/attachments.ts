// Files and images go once, as content that a client can show or save, and the JSON describes them.
import { type ContentBlock, isSpecType } from '@modelcontextprotocol/server';
import * as z from 'zod';
import type { Outcome } from '../core/tool/caller.ts';
import type { JsonObject } from '../core/util/values.ts';
import { cleanText } from './untrusted.ts';

const inlineFile = z.looseObject({
  content_type: z.string(),
  encoding: z.enum(['utf8', 'base64']),
  content: z.string(),
});

interface Detached {
  described: JsonObject;
  attachments: ContentBlock[];
}

export async function detach({ tool, result }: Outcome, longestText: number): Promise<Detached> {
  if (tool.server && Array.isArray(result.content)) return detachMedia(result, result.content);
  if ('documents' in result)
    return (await import('./documents.ts')).detachDocuments(tool.name, result);
  const file = inlineFile.safeParse(result).data;
  if (!file) return { described: result, attachments: [] };

  const { content, encoding, ...described } = file;
  const mimeType = file.content_type;
  const bytes = Buffer.from(content, encoding);
  if (mimeType.startsWith('image/')) {
    return {
      described,
      attachments: [{ type: 'image', mimeType, data: bytes.toString('base64') }],
    };
  }
  // Text goes straight into a model's context, so a long one goes as a blob.
  // So does one that needs cleaning, since a file must arrive exact. A byte order mark is harmless.
  const text = content.replace(/^\ufeff/, '');
  const readable = encoding === 'utf8' && bytes.length <= longestText && cleanText(text) === text;
  const body = readable ? { text: content } : { blob: bytes.toString('base64') };
  const resource = { uri: `unifi://file/${tool.name}`, mimeType, ...body };
  return { described, attachments: [{ type: 'resource', resource }] };
}

/** An upstream server's images and sounds would be useless to a model as base64 inside JSON. */
function detachMedia(result: JsonObject, blocks: unknown[]): Detached {
  const attachments: ContentBlock[] = [];
  const content = blocks.map((block) => {
    if (!isSpecType.ImageContent(block) && !isSpecType.AudioContent(block)) return block;
    attachments.push(block);
    return { type: block.type, mimeType: block.mimeType, attached: true };
  });
  return { described: { ...result, content }, attachments };
}
