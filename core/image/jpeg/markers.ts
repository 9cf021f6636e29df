import { CUT_SHORT } from '../bytes.js';

const START_OF_SCAN = 0xda;
const END_OF_IMAGE = 0xd9;
/** Baseline, extended and progressive. */
const HUFFMAN_FRAMES = [0xc0, 0xc1, 0xc2];
const OTHER_FRAMES = [0xc3, 0xc5, 0xc6, 0xc7, 0xc9, 0xca, 0xcb, 0xcd, 0xce, 0xcf];
/** Each scan is a pass over the whole picture, and encoders write about ten. */
const MAX_SCANS = 100;

/** Every marker up to the end of the image, with the place of its segment's length field. */
function* segments(bytes: Buffer): Generator<{ marker: number; at: number }> {
  for (let at = 2; ;) {
    at = bytes.indexOf(0xff, at) + 1;
    if (at === 0 || at === bytes.length) throw new Error(CUT_SHORT);
    const marker = bytes[at];
    // Stuffing, fill bytes and restarts have no segment.
    if (marker <= 0x01 || marker === 0xff || (marker >= 0xd0 && marker <= 0xd8)) continue;
    yield { marker, at: ++at };
    if (marker === END_OF_IMAGE) return;
    at += bytes.readUInt16BE(at);
  }
}

export function jpegSize(bytes: Buffer): { width: number; height: number } {
  for (const { marker, at } of segments(bytes)) {
    if (OTHER_FRAMES.includes(marker)) throw new Error('lossless and arithmetic coding are not supported');
    if (!HUFFMAN_FRAMES.includes(marker)) continue;
    if (bytes[at + 7] === 4) throw new Error('CMYK is not supported');
    return { width: bytes.readUInt16BE(at + 5), height: bytes.readUInt16BE(at + 3) };
  }
  throw new Error('it has no picture');
}

/** Refuses what the decoder would paint grey or spend minutes on. Returns the place of the end marker. */
export function checkJpegScans(bytes: Buffer): number {
  const { width, height } = jpegSize(bytes);
  let scans = 0;
  let end = 0;
  for (const { marker, at } of segments(bytes)) {
    if (marker === START_OF_SCAN && ++scans > MAX_SCANS) throw new Error(`it has more than ${MAX_SCANS} scans`);
    end = at - 2;
  }
  // An 8x8 block takes at least one bit.
  if ((width * height) / 64 > end * 8) throw new Error('there is too little data for the stated size');
  return end;
}
