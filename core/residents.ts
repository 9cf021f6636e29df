import { memo } from './memo.js';

export interface Contents {
  readonly value: unknown;
  readonly bytes: number;
  /** The residents that it refers to. It is of no use once one of them is gone. */
  readonly needs: readonly Resident[];
  readonly release?: () => void;
}

export interface Resident extends Contents {
  readonly owner: WeakRef<object>;
  readonly tag: string;
  round: number;
}

/**
 * Uploads and other objects that outlive a round of work, such as a frame, found by the object that they were made from.
 * Whatever the latest round used stays. The rest are released, least recently used first, while they weigh more than
 * `spareBytes`. Owners are held weakly, so no scene is kept alive.
 */
export class Residents {
  private readonly byOwner = new WeakMap<object, Map<string, Resident>>();
  /** Oldest use first. */
  private readonly present = new Set<Resident>();
  private round = 0;
  private idleBytes = 0;
  private usedBytes = 0;

  constructor(private readonly spareBytes: number) {}

  find(owner: object, tag: string): Resident | undefined {
    const resident = this.byOwner.get(owner)?.get(tag);
    if (!resident || this.renew(resident)) return resident;
    this.evict(resident);
    return undefined;
  }

  add(owner: object, tag: string, contents: Contents): Resident {
    const resident = { ...contents, owner: new WeakRef(owner), tag, round: this.round };
    memo(this.byOwner, owner, () => new Map()).set(tag, resident);
    this.use(resident);
    return resident;
  }

  endRound(): void {
    for (const resident of this.present) {
      if (this.idleBytes <= this.spareBytes || resident.round === this.round) break;
      this.evict(resident);
    }
    this.beginRound();
  }

  clear(): void {
    this.beginRound();
    for (const resident of this.present) this.evict(resident);
  }

  private beginRound(): void {
    this.round++;
    this.idleBytes += this.usedBytes;
    this.usedBytes = 0;
  }

  /** Marks it and all that it needs as used, unless one of them is gone. */
  private renew(resident: Resident): boolean {
    if (resident.round === this.round) return true;
    if (!this.present.has(resident) || !resident.needs.every((need) => this.renew(need))) return false;
    this.idleBytes -= resident.bytes;
    this.present.delete(resident);
    this.use(resident);
    return true;
  }

  private use(resident: Resident): void {
    resident.round = this.round;
    this.usedBytes += resident.bytes;
    this.present.add(resident);
  }

  private evict(resident: Resident): void {
    const owner = resident.owner.deref();
    if (owner) this.byOwner.get(owner)?.delete(resident.tag);
    this.present.delete(resident);
    this.idleBytes -= resident.bytes;
    resident.release?.();
  }
}
