const MAC = /^([\da-f]{2}[:-]){5}[\da-f]{2}$/i;

/** An object's key as text that is the same however a MAC address or a number is written. */
export const keyText = (key: unknown[]) =>
  JSON.stringify(
    key.map((part) => {
      if (typeof part === 'string' && MAC.test(part))
        return part.toLowerCase().replaceAll('-', ':');
      return typeof part === 'number' ? String(part) : (part ?? null);
    }),
  );
