// Words that the plans of many changes share.
export const MAY_LOSE_ACCESS = 'so you may lose access to the controller.';
