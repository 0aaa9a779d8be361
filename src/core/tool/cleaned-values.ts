import { LRUCache } from 'lru-cache';
import type { Service } from '../platform/runtime.ts';

const REMEMBERED_CHARACTERS = 1_000_000;

/** The altered values that this process has lately shown to a model, which must not be written. */
export const cleanedValues: Service<LRUCache<string, true>> = {
  open: () =>
    new LRUCache({
      maxSize: REMEMBERED_CHARACTERS,
      sizeCalculation: (_, text) => text.length + 1,
    }),
};
