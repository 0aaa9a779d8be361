export interface InventoryTables {
  /** The last good reading of each part of each site. A new one replaces it. */
  snapshots: {
    controller_id: string;
    console_id: string;
    site: string;
    /** A key of `Parts`, such as `devices`. */
    part: string;
    taken_at: number;
    /** 1 once a later attempt to read it has failed. */
    failed: number;
    /** The names and addresses in `content`, so that a search parses only the sites that match. */
    terms: string;
    /** JSON. It comes last because SQLite reads through a row to reach a later column. */
    content: string;
  };
}
