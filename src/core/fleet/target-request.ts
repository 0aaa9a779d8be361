// What a call asks to be aimed at, before it is resolved.
export interface TargetRequest {
  kind: 'controller' | 'account' | 'console' | 'site';
  cloudOnly?: boolean;
  writing: boolean;
  controller?: string | undefined;
  /** The caller's standing choice of controller, where it counts. */
  selected?: string | undefined;
  console?: string | undefined;
  site?: string | undefined;
}
