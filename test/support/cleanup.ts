const cleanups = [];

/** Runs after the file's tests, last in first out. */
export const onCleanup = (cleanup) => cleanups.push(cleanup);

/** Runs every cleanup even if one fails, since the next test file shares this process. */
export async function cleanUp() {
  const errors = [];
  while (cleanups.length > 0) {
    try {
      await cleanups.pop()();
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0) throw new AggregateError(errors, 'A cleanup failed');
}
