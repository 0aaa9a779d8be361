export interface RouteTables {
  consoles: {
    /** JSON of `MachineEvidence`. */
    machine: string | null;
    /** 1 after `site forget`, until the account lists the console again. */
    forgotten: number | null;
  };
  sites: {
    /** 1 after `site forget`, until the console lists the site again. */
    forgotten: number | null;
  };
  /** A refused login, which is not tried again before `ends_at` while `revision` is current. */
  login_pauses: {
    id: string;
    revision: string;
    retried_at: number | null;
    ends_at: number;
    /** JSON of the error's code, message, hint, status and details. */
    error: string;
  };
}
