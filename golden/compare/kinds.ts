/** What is known of each pixel. Where bytes and floats disagree, the greater kind holds. */
export const SAME = 0;
export const CLOSE = 1;
export const SHADING = 2;
export const COVERAGE = 3;
export const NON_FINITE = 4;
export const SHIFTED = 5;
export const MASKED = 6;

/** One kind for each pixel, and how many there are of each kind but SAME. */
export class PixelKinds {
  readonly map: Uint8Array;
  readonly counts = new Int32Array(MASKED + 1);

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.map = new Uint8Array(width * height);
  }

  set(index: number, kind: number): void {
    this.counts[this.map[index]]--;
    this.counts[kind]++;
    this.map[index] = kind;
  }

  /** The indices of the pixels of some kinds, ascending. */
  find(...kinds: number[]): Int32Array {
    const found = new Int32Array(kinds.reduce((sum, kind) => sum + this.counts[kind], 0));
    let at = 0;
    for (const kind of kinds) {
      for (let left = this.counts[kind], index = -1; left > 0; left--) {
        index = this.map.indexOf(kind, index + 1);
        found[at++] = index;
      }
    }
    return found.sort();
  }

  position(index: number): [number, number] {
    return [index % this.width, Math.floor(index / this.width)];
  }
}
