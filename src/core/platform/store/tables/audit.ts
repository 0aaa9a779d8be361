export interface AuditTables {
  /** The other columns repeat fields of `record` for searching, and verification compares them. */
  audit: { seq: number; time: number; call_id: string; result: string; record: string };
}
