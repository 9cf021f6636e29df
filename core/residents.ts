export interface Contents {
  readonly value: unknown;
  readonly bytes: number;
  /** The residents that it refers to. It is of no use once one of them is gone. */
  readonly needs: readonly Resident[];
  readonly release?: () => void;
}

/** A place in a ring. Moving one is far cheaper than moving an entry of a Set, and a frame moves one for each draw. */
class Link {
  older: Link = this;
  newer: Link = this;

  get isAlone(): boolean {
    return this.newer === this;
  }

  leave(): void {
    this.older.newer = this.newer;
    this.newer.older = this.older;
    this.older = this.newer = this;
  }

  moveBefore(next: Link): void {
    this.leave();
    this.older = next.older;
    this.newer = next;
    this.older.newer = next.older = this;
  }
}

export class Resident extends Link {
  round = -1;

  constructor(
    readonly owner: WeakRef<object>,
    readonly tag: string,
    readonly contents: Contents,
  ) {
    super();
  }

  get value(): unknown {
    return this.contents.value;
  }
}

/**
 * Uploads and other objects that outlive a round of work, such as a frame, found by the object that they were made from.
 * Whatever the latest round used stays. The rest are released, least recently used first, while they weigh more than
 * `spareBytes`. Owners are held weakly, so no scene is kept alive.
 */
export class Residents {
  private readonly byOwner = new WeakMap<object, Map<string, Resident>>();
  /** It lies between the newest use and the oldest. */
  private readonly ring = new Link();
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
    const resident = new Resident(new WeakRef(owner), tag, contents);
    this.byOwner.getOrInsertComputed(owner, () => new Map()).set(tag, resident);
    this.use(resident);
    return resident;
  }

  endRound(): void {
    while (this.idleBytes > this.spareBytes) this.evict(this.ring.newer as Resident);
    this.beginRound();
  }

  clear(): void {
    this.beginRound();
    while (!this.ring.isAlone) this.evict(this.ring.newer as Resident);
  }

  private beginRound(): void {
    this.round++;
    this.idleBytes += this.usedBytes;
    this.usedBytes = 0;
  }

  /** Marks it and all that it needs as used, unless one of them is gone. */
  private renew(resident: Resident): boolean {
    if (resident.round === this.round) return true;
    if (resident.isAlone || !resident.contents.needs.every((need) => this.renew(need))) return false;
    this.idleBytes -= resident.contents.bytes;
    this.use(resident);
    return true;
  }

  private use(resident: Resident): void {
    resident.round = this.round;
    this.usedBytes += resident.contents.bytes;
    resident.moveBefore(this.ring);
  }

  private evict(resident: Resident): void {
    const owner = resident.owner.deref();
    if (owner) this.byOwner.get(owner)?.delete(resident.tag);
    resident.leave();
    this.idleBytes -= resident.contents.bytes;
    resident.contents.release?.();
  }
}
