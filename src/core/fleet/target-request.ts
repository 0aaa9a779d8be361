// What a call asks to be aimed at, before it is resolved.
export interface TargetRequest {
  kind: 'controller' | 'account' | 'console' | 'site';
  cloudOnly?: boolean;
  writing: boolean;
  /** Whether the call could be aimed at many targets instead, which a hint may then suggest. */
  canSweep?: boolean;
  controller?: string | undefined;
  /** The controller that the caller has selected, if the selection applies to this call. */
  selected?: string | undefined;
  console?: string | undefined;
  site?: string | undefined;
}
