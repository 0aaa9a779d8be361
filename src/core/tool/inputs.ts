// Input fields that mean the same in many tools. Their metadata tells the doors how to take them.
import * as z from 'zod';
import { labels } from '../util/values.ts';

/** Never audited, and never a flag's value: the CLI offers `--NAME-file` and `--NAME-env`. */
export const secret = (description: string, schema = z.string().min(1)) =>
  schema.meta({ description, writeOnly: true });

/** For a password. A line break in one comes from an empty line at the end of its file. */
export const oneLine = z.string().regex(/^[^\r\n]*$/, 'holds a line break; remove it');

/** Repeatable `name=value` on the CLI. */
export const pairs = (description: string) => labels.meta({ description, format: 'pairs' });

/** Inline JSON, `@file` or `-` on the CLI. */
export const jsonObject = (description: string) =>
  z.record(z.string(), z.unknown(), 'expected a JSON object').describe(description);

/** A file's text and name. The CLI fills both from a path; an MCP caller sends the text. */
export const fileInput = (description: string) => ({
  content: secret(description, z.string()),
  source: z.string().default('content').describe("The file's name, for messages and its format"),
});

export const window = {
  limit: z.int().positive().optional().describe('Return at most this many rows (default: all)'),
  offset: z.int().nonnegative().optional().describe('Skip this many rows'),
};

export const slug = z
  .string()
  .regex(/^[a-z0-9][a-z0-9_-]{0,62}$/, 'use up to 63 lower-case letters, digits, - and _');
