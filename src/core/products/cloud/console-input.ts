import * as z from 'zod';

/** A name or an id. Only an id that it resolves to is ever put in a path. */
export const consoleInput = z
  .string()
  .trim()
  .min(1)
  .max(256)
  .refine(
    (value) => !/[/\\?#%\p{Cc}]|^\.+$/u.test(value),
    'expected a name or id without / \\ ? # or %; `unifi site-manager host list` has the ids',
  )
  .describe('Console: name or id');
