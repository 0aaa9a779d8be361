export interface UndoTables {
  undo_records: {
    call_id: string;
    tool: string;
    principal_id: string;
    /** No foreign key, since the controller that the environment describes has no row. */
    controller_id: string;
    console_id: string | null;
    /** The site's short name. */
    site: string | null;
    /** The change's summary and its reversal, before-image and all. */
    sealed: string;
    created_at: number;
    expires_at: number;
    /** The call that reversed it. */
    undone_by: string | null;
  };
}
