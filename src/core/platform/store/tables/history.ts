/** `site` is empty for a console with no known site, and `console_id` too for such an account. */
export interface PlaceKey {
  controller_id: string;
  console_id: string;
  site: string;
}

export interface HistoryTables {
  /** The last state of each site. From `watched_since` to `checked_at` is its open span. */
  site_health: PlaceKey & {
    /** JSON of `Finding`. */
    finding: string;
    since: number;
    checked_at: number;
    watched_since: number | null;
    /** When the next check is overdue, by the interval of the process that made the last one. */
    stale_at: number;
    /** Why the latest attempt did not replace the finding. */
    doubt: string | null;
    failures: number;
    failing_since: number | null;
  };
  /**
   * A period in which a site was monitored and its state did not change. Gaps between spans were
   * not monitored.
   */
  health_spans: PlaceKey & {
    started_at: number;
    ended_at: number;
    /** When the state began. Spans with the same value are parts of one unbroken state. */
    since: number;
    health: string;
    reason: string | null;
    detail: string | null;
  };
  /** Sums over one UTC day's checks. */
  wan_days: PlaceKey & {
    day: number;
    checks: number;
    backup_checks: number;
    down_checks: number;
    latency_samples: number;
    latency_sum: number;
    latency_max: number;
    isp: string | null;
  };
  mutes: PlaceKey & {
    /** A MAC address, or empty for the whole site. */
    device: string;
    /**
     * Empty for a person's mute. A program gives its own name, so that it lifts only its own mutes.
     */
    owner: string;
    device_name: string | null;
    gateway_mac: string | null;
    expires_at: number;
    reason: string;
  };
}

export const PLACE_KEY = ['controller_id', 'console_id', 'site'] as const;
