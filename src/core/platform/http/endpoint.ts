/** Where a controller is, and how to be sure that it is the one answering. */
export interface Endpoint {
  /** An origin, with no path or trailing slash. Plain HTTP is for loopback only. */
  url: string;
  /** The pinned certificate's SHA-256, as 64 lower-case hex digits. It wins over `ca`. */
  fingerprint: string | null;
  /** PEM roots that replace the system's. */
  ca: string | null;
  /** Accept any certificate. */
  insecure: boolean;
  /** This controller's own HTTP proxy, which wins over `HTTPS_PROXY` and `NO_PROXY`. */
  proxy: string | null;
}

/** Sends connections for a host name elsewhere, as an entry in a hosts file would. */
export type AddressOverride = (hostname: string) => { host: string; port: number };
