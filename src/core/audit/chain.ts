import { AUDIT_CHAIN_KEY } from '../platform/settings/audit.ts';
import { archivedRangeOf } from './checkpoint.ts';
import { type ChainKey, openLine } from './line.ts';
import { ADOPTION, type AuditRecord, GENESIS } from './record.ts';
import { skimSigned } from './skim.ts';

const MOST_PROBLEMS = 50;

export interface ChainProblem {
  /** The record at fault, or the one that should be there. */
  seq: number;
  code:
    | 'edited'
    | 'sequence'
    | 'link'
    | 'index'
    | 'signature'
    | 'head'
    | 'archive'
    | 'excerpt'
    | 'empty';
  message: string;
}

export interface Verdict {
  ok: boolean;
  records: number;
  /** The last record's hash. */
  head: string | null;
  /** The first few, in the chain's order. */
  problems: ChainProblem[];
  /** Above 1 for an excerpt, or a log whose oldest records were archived. */
  first_seq: number;
  /** Whether signatures were checked. */
  keyed: boolean;
  /** Records that verify only because the holder of the key adopted them. */
  adopted: number;
  /** The last record that a checkpoint says was archived, or 0. */
  archived_through: number;
}

export interface CheckOptions {
  key: ChainKey;
  /** A hash, stored elsewhere, that must appear in the chain. */
  head?: string | undefined;
}

interface ChainStart {
  seq: number;
  prev_hash: string;
}

export const FIRST_RECORD: ChainStart = { seq: 1, prev_hash: GENESIS };

/** Records since the last adoption that were written under another key, or none. */
export interface Unvouched {
  firstSeq: number;
  count: number;
  lastHash: string;
}

/** Checks a chain a record at a time, in constant memory. */
export class ChainCheck {
  readonly #key: ChainKey;
  readonly #start: ChainStart | undefined;
  readonly #problems: ChainProblem[] = [];
  /** Where parts overlap: the hash with which an earlier part ended, by its record's number. */
  readonly #overlaps = new Map<number, string | undefined>();
  #startsPart = false;
  #firstSeq: number;
  #wantedHead: string | undefined;
  #nextSeq: number;
  /** Undefined after a damaged record, so that one fault is not reported twice. */
  #previous: string | undefined;
  #records = 0;
  #adopted = 0;
  #unvouched: Unvouched | undefined;
  #archivedThrough = 0;
  /** The same, by the checkpoints up to the wanted head, once that has been found. */
  #archivedAtHead: number | undefined;

  /** With no `start`, the chain starts at record 1 or wherever its checkpoints allow. */
  constructor({ key, head }: CheckOptions, start?: ChainStart) {
    this.#key = key;
    this.#start = start;
    this.#wantedHead = head;
    this.#firstSeq = this.#nextSeq = 1;
    this.#startAt(start ?? FIRST_RECORD);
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

  /** Returns the fields that the store's columns repeat, if the record is intact and in its place. */
  add(line: unknown): Partial<AuditRecord> | undefined {
    const opened = openLine<AuditRecord>(line, this.#key, skimSigned);
    if (opened && this.#startsPart) this.#rewindTo(opened.fields);
    else if (opened && this.#records === 0 && !this.#start) this.#skipTo(opened.fields);
    this.#startsPart = false;

    const seq = this.#nextSeq;
    const previous = this.#previous;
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
    // A checkpoint under another key counts too: it is reported as unvouched, unless adopted.
    this.#archivedThrough = Math.max(this.#archivedThrough, archivedRangeOf(fields)?.last_seq ?? 0);
    this.#noteHash(hash);
    if (this.#overlaps.get(seq) === hash) this.#overlaps.delete(seq);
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

  /**
   * The next record starts another part, such as the store after its archives. It may repeat
   * records, as an interrupted archive leaves them in both.
   */
  nextPart(): void {
    this.#startsPart = this.#records > 0;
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
    const deleted = !this.#start && this.#archivedThrough < this.#firstSeq - 1;
    const problems = [...(deleted ? [this.#deletionProblem()] : []), ...this.#problems];
    for (const seq of this.#overlaps.keys()) {
      const message = `Record ${seq} ends an archive, and is not that record of this log.`;
      problems.push({ seq, code: 'link', message });
    }
    if (this.#unvouched) {
      // Do not sort: after a misplaced record, the sequence numbers run backwards.
      const unsigned = this.#signatureProblem(this.#unvouched);
      const later = problems.findIndex(({ seq }) => seq > unsigned.seq);
      problems.splice(later === -1 ? problems.length : later, 0, unsigned);
    }
    if (this.#wantedHead !== undefined) {
      const fact = `No record has the hash ${this.#wantedHead}: the log was cut short or rewritten`;
      const otherwise = this.#reliesOnCheckpoint
        ? ', or that record is in an archive. Add --archive FILE'
        : '';
      problems.push({ seq: this.#nextSeq, code: 'head', message: `${fact}${otherwise}.` });
    }
    if (!deleted) problems.push(...this.#unsignedCheckpointProblems());
    return {
      ok: problems.length === 0,
      records: this.#records,
      head: this.head,
      problems,
      first_seq: deleted ? 1 : this.#firstSeq,
      keyed: this.#key !== undefined,
      adopted: this.#adopted,
      archived_through: this.#archivedThrough,
    };
  }

  get #reliesOnCheckpoint(): boolean {
    return !this.#start && this.#firstSeq > 1;
  }

  #startAt({ seq, prev_hash }: ChainStart): void {
    this.#firstSeq = this.#nextSeq = seq;
    this.#previous = prev_hash;
    if (seq > 1) this.#noteHash(prev_hash);
  }

  /** Starts at a later record for now. `verdict` reports a deletion unless a checkpoint follows. */
  #skipTo({ seq = 1, prev_hash = '' }: Partial<AuditRecord>): void {
    if (Number.isInteger(seq) && seq > 1) this.#startAt({ seq, prev_hash });
  }

  #rewindTo({ seq = Infinity, prev_hash }: Partial<AuditRecord>): void {
    if (!Number.isInteger(seq) || seq < 1 || seq >= this.#nextSeq) return;
    const last = this.#nextSeq - 1;
    // If two parts end with different versions of one record, no later part can match both.
    const agrees = !this.#overlaps.has(last) || this.#overlaps.get(last) === this.#previous;
    this.#overlaps.set(last, agrees ? this.#previous : undefined);
    this.#records -= this.#nextSeq - seq;
    this.#nextSeq = seq;
    this.#previous = prev_hash;
  }

  #noteHash(hash: string): void {
    if (hash !== this.#wantedHead) return;
    this.#wantedHead = undefined;
    this.#archivedAtHead = this.#archivedThrough;
  }

  #deletionProblem(): ChainProblem {
    const seq = this.#archivedThrough + 1;
    const fact = `Record ${seq} should come next, but record ${this.#firstSeq} does`;
    return { seq, code: 'sequence', message: `${fact}: records were deleted, and not archived.` };
  }

  /** Anyone can append an unsigned checkpoint, so it must not excuse a loss that a head would show. */
  #unsignedCheckpointProblems(): ChainProblem[] {
    const last = this.#firstSeq - 1;
    const vouchedFor = this.#archivedAtHead ?? last;
    if (this.#key !== undefined || !this.#reliesOnCheckpoint || vouchedFor >= last) return [];
    const fact = `Records ${vouchedFor + 1} to ${last} were removed since that head, and the checkpoint is unsigned`;
    const message = `${fact}. Add --archive FILE to show that they were archived.`;
    return [{ seq: vouchedFor + 1, code: 'archive', message }];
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
