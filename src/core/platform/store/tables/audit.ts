export interface AuditTables {
  /** The other columns repeat fields of `record` for searching, and verification compares them. */
  audit: { seq: number; time: number; call_id: string; result: string; record: string };
  /** Where the audit log is forwarded. */
  audit_collectors: {
    id: string;
    name: string;
    /** `type` and `address` are for display. Delivery uses only what is sealed. */
    type: string;
    address: string;
    /** The whole URL, the token, and how to check the certificate. */
    sealed: string;
    created_at: number;
    /** The cursor: the collector has every record up to this one. */
    forwarded_seq: number;
    forwarded_at: number | null;
    /** These three are null unless the last attempt failed. */
    error: string | null;
    failing_since: number | null;
    retry_at: number | null;
  };
}
