export interface EventTables {
  /** What webhooks have told us, for a bounded time. */
  events: {
    /**
     * Arrival time in epoch microseconds, made unique. A counter would reveal how many events other
     * customers have.
     */
    id: number;
    /** The digest that a second delivery would have too, or null where none can be recognised. */
    fingerprint: string | null;
    /** The digest of the site that it came from, by which a flood is counted. */
    sender: string;
    /** Null, like the next two, where the event could not be placed that far. */
    controller_id: string | null;
    console_id: string | null;
    site: string | null;
    type: string;
    /** JSON. */
    content: string;
  };
}
