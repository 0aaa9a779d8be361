import * as z from 'zod';

/** A list that JSON and YAML may give as its only item. */
export const oneOrMore = <Item>(item: z.ZodType<Item>, description: string) =>
  z.preprocess((value) => [value].flat(), z.array(item)).meta({ description });
