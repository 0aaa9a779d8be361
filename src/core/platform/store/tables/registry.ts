export interface RegistryTables {
  controllers: {
    id: string;
    /** 0 for the placeholder row that owns the stored data of the environment's controller. */
    registered: number;
    name: string;
    revision: string;
    /** JSON of `ControllerConfig`. */
    config: string;
    sealed: string | null;
  };
  consoles: {
    controller_id: string;
    id: string;
    alias: string | null;
    labels: string;
    /** JSON of `ConsoleFacts`. */
    facts: string | null;
    capabilities: string | null;
    present: number;
  };
  sites: {
    controller_id: string;
    console_id: string;
    short_name: string;
    name: string;
    uuid: string | null;
    legacy_id: string | null;
    gateway_mac: string | null;
    labels: string;
    /**
     * 0 once the console stops listing it. The row stays, so that its labels survive a bad reply.
     */
    present: number;
  };
  /** The registry's version at each controller's last change. A removed controller keeps its row. */
  registry_changes: { controller_id: string; version: number };
  logins: { id: string; revision: string; sealed: string };
  leases: { name: string; holder: string; expires_at: number };
  /** Small named values, such as the default controller and the registry's version. */
  properties: { name: string; value: string };
}
