// The states that a device can be in, in the Integration API's spelling.

/** By the classic API's number for each. */
export const CLASSIC_STATES = [
  'OFFLINE',
  'ONLINE',
  'PENDING_ADOPTION',
  'FIRMWARE_MISMATCH',
  'UPDATING',
  'GETTING_READY',
  'CONNECTION_INTERRUPTED',
  'ADOPTING',
  'DELETING',
  'INFORM_ERROR',
  'ADOPTION_FAILED',
  'ISOLATED',
];

export const DEVICE_STATES = [...CLASSIC_STATES, 'U5G_INCORRECT_TOPOLOGY'];

/** A classic number that has no name is shown as `UNKNOWN_12`, and can be asked for so. */
export const isDeviceState = (state: string) =>
  DEVICE_STATES.includes(state) || /^UNKNOWN_\d+$/.test(state);
