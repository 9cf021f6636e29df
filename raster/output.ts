/** Where finished pixels go, and how premultiplied linear light becomes the frame's floats and bytes. */
import { copyBytes } from '../core/engine/copy.js';
import type { Session } from '../core/engine/engine.js';
import type { Display, Frame } from '../core/frame/types.js';
import {
  add,
  bitOr,
  div,
  type Float,
  forRange,
  greater,
  type Int,
  type Integer,
  int,
  mul,
  roundToInt,
  saturate,
  select,
  shiftLeft,
  storeInt,
  storeInts,
  storeRecords,
  sub,
  type Traced,
  type Vec3,
  type Vec4,
  xyz,
} from '../core/kernel/index.js';
import { allocatePlane, type FloatPlane, pixelAddress } from '../core/texture/pyramid.js';
import type { Region } from '../core/texture/window.js';
import { encode, toneMap } from './display/display.js';

/** Rows hold a multiple of four pixels. */
export interface Output {
  readonly width: Integer;
  readonly height: Integer;
  readonly bytes?: { readonly address: Integer; readonly rowBytes: Integer; readonly display: Display };
  readonly straight?: FloatPlane;
  readonly premultiplied?: FloatPlane;
}

export function frameOutput(
  session: Session,
  width: number,
  height: number,
  display: Display,
  linear: boolean,
): Output {
  const rowBytes = 16 * Math.ceil(width / 4);
  return {
    width: int(width),
    height: int(height),
    bytes: { address: int(session.allocate(rowBytes * height)), rowBytes: int(rowBytes), display },
    straight: linear ? allocatePlane(session, width, height) : undefined,
  };
}

export function planeOutput(plane: FloatPlane): Output {
  return { width: plane.width, height: plane.height, premultiplied: plane };
}

function inverseOrZero(alpha: Float): Float {
  return select(greater(alpha, 0), div(1, alpha), 0);
}

/** Changes tone-mapped linear light. */
type Grade = (color: Vec3, encoding: Display['encoding']) => Vec3;

/** The signal and its alpha, in 0..1. The matte lies under the tone-mapped colour. */
function displayed(rgb: Vec3, cover: Float, { matte, ...display }: Traced<Display>, grade: Grade): Vec4 {
  const mapped = grade(toneMap(rgb, display.toneMap), display.encoding);
  if (!matte) return [...encode(mapped, display.encoding), cover];
  const together = add(mul([...mapped, 1], cover), mul(matte, sub(1, cover)));
  return [...encode(saturate(mul(xyz(together), inverseOrZero(together[3]))), display.encoding), together[3]];
}

function packBytes(channels: Vec4): Int {
  return bitOr(...channels.map((channel, index) => shiftLeft(roundToInt(mul(channel, 255)), 8 * index)));
}

function byteAddress({ address, rowBytes }: { address: Int; rowBytes: Int }, x: Int, y: Int): Int {
  return add(address, mul(y, rowBytes), shiftLeft(x, 2));
}

/** Writes four pixels of a row. `x` is a multiple of four. */
export function writePixels(
  { bytes, straight, premultiplied }: Traced<Output>,
  x: Int,
  y: Int,
  color: Vec4,
  grade: Grade = (same) => same,
): void {
  if (premultiplied) storeRecords(pixelAddress(premultiplied, x, y), color);
  const alpha = color[3];
  const rgb = mul(xyz(color), inverseOrZero(alpha));
  if (straight) storeRecords(pixelAddress(straight, x, y), [...rgb, alpha]);
  if (bytes) storeInts(byteAddress(bytes, x, y), packBytes(displayed(rgb, saturate(alpha), bytes.display, grade)));
}

const CACHE_LINE_BYTES = 64;

/** Touches bytes that are about to be written, so that their cache misses overlap. WebAssembly has no prefetch. */
export function fetchRow({ bytes }: Traced<Output>, x: Int, y: Int, width: Int): void {
  if (!bytes) return;
  const start = byteAddress(bytes, x, y);
  forRange(0, shiftLeft(width, 2), CACHE_LINE_BYTES, (offset) => storeInt(add(start, offset), 0));
}

/** Copies an output to arrays of the caller's own, a region at a time. What is never copied stays zero. */
export class FrameReader {
  private allocated?: Frame;

  constructor(
    private readonly session: Session,
    private readonly output: Output,
  ) {}

  /** Clearing the arrays takes a millisecond, so it waits until the workers are busy. */
  get frame(): Frame {
    const [width, height] = [this.output.width.integer, this.output.height.integer];
    this.allocated ??= {
      width,
      height,
      pixels: new Uint8Array(4 * width * height),
      ...(this.output.straight && { linear: new Float32Array(4 * width * height) }),
    };
    return this.allocated;
  }

  read(region: Region): void {
    const { pixels, linear } = this.frame;
    if (this.output.bytes) this.copy(this.output.bytes, pixels, region);
    if (this.output.straight && linear) this.copy(this.output.straight, linear, region);
  }

  private copy(
    { address, rowBytes }: Pick<FloatPlane, 'address' | 'rowBytes'>,
    target: Uint8Array | Float32Array,
    { left, top, right, bottom }: Region,
  ): void {
    const pixelBytes = 4 * target.BYTES_PER_ELEMENT;
    const bytes = (right - left) * pixelBytes;
    const rowsAtOnce = bytes === rowBytes.integer ? bottom - top : 1;
    for (let y = top; y < bottom; y += rowsAtOnce) {
      const source = this.session.bytes(address.integer + y * rowBytes.integer + left * pixelBytes, rowsAtOnce * bytes);
      copyBytes(target, (y * this.frame.width + left) * pixelBytes, source);
    }
  }
}
