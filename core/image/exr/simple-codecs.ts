/** EXR's RLE, ZIP and PXR24 compression. */

import { unpackExactly } from '../bytes.js';
import { type Block, SampleType } from './header.js';

/** RLE and ZIP compress the even bytes and then the odd ones, each as its difference from the one before. */
export function fromDifferences(differences: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(differences.length);
  let previous = 128;
  for (let first = 0, at = 0; first < 2; first++) {
    for (let i = first; i < bytes.length; i += 2) {
      previous = (previous + differences[at++] - 128) & 255;
      bytes[i] = previous;
    }
  }
  return bytes;
}

export function expandRuns(packed: Uint8Array, length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let [at, end] = [0, 0];
  while (at < packed.length && end < length) {
    const code = packed[at++];
    if (code < 128) for (let count = code + 1, value = packed[at++]; count > 0; count--) bytes[end++] = value;
    else for (let count = 256 - code; count > 0; count--) bytes[end++] = packed[at++];
  }
  if (at !== packed.length || end !== length) throw new Error('its run lengths are damaged');
  return bytes;
}

export function unpackRle(packed: Uint8Array, { byteLength }: Block): Uint8Array {
  return fromDifferences(expandRuns(packed, byteLength));
}

export function unpackZip(packed: Uint8Array, { byteLength }: Block): Uint8Array {
  return fromDifferences(unpackExactly(packed, byteLength));
}

/** Each row of a channel is differences between neighbours, high bytes first. Floats have lost their low byte. */
export function unpackPxr24(packed: Uint8Array, { width, height, channels, byteLength }: Block): Uint8Array {
  const floatCount = channels.filter(({ type }) => type === SampleType.float).length * width * height;
  const planes = unpackExactly(packed, byteLength - floatCount);
  const bytes = new Uint8Array(byteLength);
  for (let y = 0, from = 0, to = 0; y < height; y++) {
    for (const { type, size } of channels) {
      const kept = type === SampleType.float ? 3 : size;
      for (let x = 0, sample = 0; x < width; x++) {
        for (let i = 0; i < kept; i++) sample = (sample + (planes[from + i * width + x] << (8 * (size - 1 - i)))) | 0;
        for (let i = 0; i < size; i++) bytes[to++] = sample >> (8 * i);
      }
      from += kept * width;
    }
  }
  return bytes;
}

/** From one whole plane for each channel to the row order of a block. */
export function interleaveRows(planes: readonly Uint8Array[], { height, byteLength }: Block): Uint8Array {
  const bytes = new Uint8Array(byteLength);
  for (let y = 0, at = 0; y < height; y++) {
    for (const plane of planes) {
      const rowBytes = plane.length / height;
      bytes.set(plane.subarray(y * rowBytes, (y + 1) * rowBytes), at);
      at += rowBytes;
    }
  }
  return bytes;
}
