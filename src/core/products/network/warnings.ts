// Words that the plans of many changes share.
export const WAY_BACK = 'so this may cut off the way back in.';

/** The warnings whose conditions hold. */
export const compact = (...warnings: (string | false | undefined)[]) =>
  warnings.filter((warning) => typeof warning === 'string');
