// What workers have done, as Redis and their logs show it.

/** BullMQ counts in `ats` the times that a job has been started. */
export async function jobsStarted(redis, kind, controllers) {
  const asks = controllers.map(({ name }) => [
    'hget',
    `unifi:worker:v1:${kind}:controller-${name}`,
    'ats',
  ]);
  return (await redis.pipeline(asks).exec()).reduce((sum, [, count]) => sum + Number(count), 0);
}

/** A job that fails is cheap, and would flatter every figure. */
export function requireNoTrouble(log) {
  const trouble = /^.*(failed|could not|gave up|paused|is down).*$/im.exec(log);
  if (trouble) throw new Error(`A worker said: ${trouble[0]}`);
}
