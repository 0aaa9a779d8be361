import * as z from 'zod';

const property = z.union([z.looseObject({}), z.boolean().transform(() => ({}))]);

/** What is kept of a tool that a server lists. */
export const remoteTool = z.object({
  name: z.string().min(1).max(128),
  description: z.string().nullish(),
  inputSchema: z.looseObject({
    properties: z.record(z.string(), property).optional(),
    required: z.array(z.string()).optional(),
  }),
  annotations: z.object({ readOnlyHint: z.boolean().nullish() }).nullish(),
  execution: z.object({ taskSupport: z.string().nullish() }).nullish(),
});

export type RemoteTool = z.output<typeof remoteTool>;
