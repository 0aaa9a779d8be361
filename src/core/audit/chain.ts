import { AUDIT_CHAIN_KEY } from '../platform/settings/audit.ts';
import { type ChainKey, openLine } from './line.ts';
import { ADOPTION, type AuditRecord, GENESIS } from './record.ts';

const MOST_PROBLEMS = 50;

export interface ChainProblem {
  /** The record at fault, or the one that should be there. */
  seq: number;
  code: 'edited' | 'sequence' | 'link' | 'index' | 'signature' | 'head' | 'excerpt' | 'empty';
  message: string;
}

export interface Verdict {
  ok: boolean;
  records: number;
  /** The last record's hash. */
  head: string | null;
  /** The first few, in the chain's order. */
  problems: ChainProblem[];
  /** Above 1 for an excerpt. */
  first_seq: number;
  /** Whether signatures were checked. */
  keyed: boolean;
  /** Records that verify only because the holder of the key adopted them. */
  adopted: number;
}

export interface CheckOptions {
  key: ChainKey;
  /** A hash, stored elsewhere, that must appear in the chain. */
  head?: string | undefined;
}

/** Records since the last adoption that were written under another key, or none. */
export interface Unvouched {
  firstSeq: number;
  count: number;
  lastHash: string;
}

/** Checks a chain a record at a time, in constant memory. */
export class ChainCheck {
  readonly #key: ChainKey;
  readonly #firstSeq: number;
  readonly #problems: ChainProblem[] = [];
  #wantedHead: string | undefined;
  #nextSeq: number;
  /** Undefined after a damaged record, so that one fault is not reported twice. */
  #previous: string | undefined;
  #records = 0;
  #adopted = 0;
  #unvouched: Unvouched | undefined;

  constructor({ key, head }: CheckOptions, start = { seq: 1, prev_hash: GENESIS }) {
    this.#key = key;
    this.#wantedHead = head === start.prev_hash && start.seq > 1 ? undefined : head;
    this.#firstSeq = this.#nextSeq = start.seq;
    this.#previous = start.prev_hash;
  }

  get unvouched(): Unvouched | undefined {
    return this.#unvouched;
  }

  get nextSeq(): number {
    return this.#nextSeq;
  }

  get head(): string | null {
    return this.#records > 0 ? (this.#previous ?? null) : null;
  }

  /** Returns the record's fields, if it is intact and in its place. */
  add(line: unknown): Partial<AuditRecord> | undefined {
    const [seq, previous] = [this.#nextSeq, this.#previous];
    const opened = openLine<AuditRecord>(line, this.#key);
    const found = opened?.fields.seq;
    this.#records += 1;
    this.#previous = opened?.hash;
    this.#nextSeq = (typeof found === 'number' ? found : seq) + 1;
    if (!opened) {
      this.report(
        seq,
        'edited',
        `Record ${seq} does not match its hash: it was edited or damaged.`,
      );
      return undefined;
    }

    const { fields, hash, own } = opened;
    if (hash === this.#wantedHead) this.#wantedHead = undefined;
    if (own) this.#honourAdoption(fields);
    else this.#noteUnvouched(seq, hash);

    if (found !== seq) {
      const fact = `Record ${seq} should come next, but record ${String(found)} does`;
      this.report(seq, 'sequence', `${fact}: records were deleted, inserted or moved.`);
      return undefined;
    }
    if (previous !== undefined && fields.prev_hash !== previous) {
      const fact = `Record ${seq} does not follow the record before it`;
      this.report(seq, 'link', `${fact}: one of the two was replaced.`);
    }
    return fields;
  }

  /** Accepts the records so far, whichever key they were written under. */
  vouch(): void {
    this.#adopted += this.#unvouched?.count ?? 0;
    this.#unvouched = undefined;
  }

  report(seq: number, code: ChainProblem['code'], message: string): void {
    if (this.#problems.length < MOST_PROBLEMS) this.#problems.push({ seq, code, message });
  }

  verdict(): Verdict {
    const problems = [...this.#problems];
    if (this.#unvouched) {
      // Do not sort: after a misplaced record, the sequence numbers run backwards.
      const unsigned = this.#signatureProblem(this.#unvouched);
      const later = problems.findIndex(({ seq }) => seq > unsigned.seq);
      problems.splice(later === -1 ? problems.length : later, 0, unsigned);
    }
    if (this.#wantedHead !== undefined) {
      const message = `No record has the hash ${this.#wantedHead}: the log was cut short or rewritten.`;
      problems.push({ seq: this.#nextSeq, code: 'head', message });
    }
    return {
      ok: problems.length === 0,
      records: this.#records,
      head: this.head,
      problems,
      first_seq: this.#firstSeq,
      keyed: this.#key !== undefined,
      adopted: this.#adopted,
    };
  }

  #noteUnvouched(seq: number, hash: string): void {
    this.#unvouched ??= { firstSeq: seq, count: 0, lastHash: hash };
    this.#unvouched.count += 1;
    this.#unvouched.lastHash = hash;
  }

  /**
   * Only an adoption record validates earlier records. If any signed record did, the next honest
   * call would make a chain that was rewritten without the key look valid.
   */
  #honourAdoption({ event_type, operation, details }: Partial<AuditRecord>): void {
    if (operation !== ADOPTION || event_type !== 'system') return;
    if (details?.through === this.#unvouched?.lastHash) this.vouch();
  }

  #signatureProblem({ firstSeq, count }: Unvouched): ChainProblem {
    const which =
      count === 1 ? `Record ${firstSeq} is` : `Record ${firstSeq} and ${count - 1} more are`;
    const message =
      this.#key === undefined
        ? `${which} signed, and ${AUDIT_CHAIN_KEY.name} is not set.`
        : `${which} not signed with this key: forged, or written before it was set.`;
    return { seq: firstSeq, code: 'signature', message };
  }
}
