/** Ways to misbehave. A console's faults also apply to requests that reach it by the connector. */
export interface Faults {
  /** Waits this long before each reply. */
  latencyMs?: number;
  /** Never answers a request or, with `handshake`, a new connection. */
  hang?: boolean | 'handshake';
  /** Closes the connection unanswered; with `after`, once the request has taken effect. */
  drop?: boolean | 'after';
  /** Answers `/` and logins with an HTML page, and everything else with an HTML 502. */
  booting?: boolean;
  /** Answers 200 with a body that is not JSON. */
  garbage?: boolean;
  /** Sends half of the body and closes the connection. */
  cutOff?: boolean;
  /** Compresses the body and sends no `Content-Encoding`. */
  gzip?: boolean;
  /** Answers with this status, in the error shape of the API that was asked. */
  status?: number;
  /** Answers 429, with this many seconds in `Retry-After`. */
  retryAfter?: number;
  /** Answers 307, to the same path at this origin. */
  redirectTo?: string;
  /** Answers with exactly this. A body that is not a string is sent as JSON. */
  reply?: { status: number; headers?: Record<string, string>; body?: unknown };

  /** Site Manager gives the same `nextToken` for ever; the Integration API ignores `offset`. */
  repeatCursor?: boolean;
  /** Accepts an update to Network's settings, and leaves these top-level fields as they were. */
  ignoredFields?: string[];
  /** The Integration API shows these objects with no `id`, and as null in an order. */
  missingIds?: string[];
  /** After a change to a firewall zone, zones show their old `networkIds` for this long. */
  zoneLagMs?: number;
  /** Once a network is made or deleted, the Integration API answers this many requests with 422. */
  refusalsAfterNetworkChange?: number;

  /** Replaces a login's CSRF token after every request. */
  rotateCsrf?: boolean;
  /** Gives the CSRF token only as a claim in the cookie. */
  csrfInCookieOnly?: boolean;
  /** Locks logins out past this many attempts in a minute; 0 locks them out at once. */
  loginsPerMinute?: number;
  /** Asks for a second factor at login. */
  mfa?: boolean;
  /** How often that code changes. Default 30. */
  mfaPeriodSeconds?: number;
  /** After a site is made, renamed or deleted, the classic list stays as it was for this long. */
  siteListLagMs?: number;
  /** Has no mail server, so cannot invite an admin. */
  noMail?: boolean;
  /** Refuses an API key, and the connector, on classic paths. */
  keyNotOnClassic?: boolean;

  /** Holds the connector to the vendor's limits, or to smaller ones given here. */
  connectorLimits?: { requestsPerMinute?: number; seconds?: number; replyBytes?: number };
  /** The cloud lists the console as disconnected, and the connector times out. */
  offline?: boolean;
  /** The cloud lists the console, but the key's account does not own it. */
  forbidden?: boolean;
}
