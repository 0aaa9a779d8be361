import type { Service } from '../runtime.ts';
import type { Store } from './store.ts';

export const storeService: Service<Store> = {
  open: async (runtime) => (await import('./open.ts')).openStore(runtime),
  close: (store) => store.close(),
};
