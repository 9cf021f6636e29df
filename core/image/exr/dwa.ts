/** DWAA and DWAB: each channel is stored by cosine transform, by run lengths or plainly deflated, as its name decides. */

import { ByteReader, bufferOf, unpackExactly } from '../bytes.js';
import { fromHalf } from '../half.js';
import { CosineDecoder } from './dwa-cosine.js';
import type { Block, Channel } from './header.js';
import { decodeHuffman } from './huffman.js';
import { expandRuns, fromDifferences, interleaveRows } from './simple-codecs.js';

const Scheme = { plain: 0, cosine: 1, runs: 2 } as const;
const DAMAGED = 'its DWA data is damaged';

interface Rule {
  readonly suffix: string;
  readonly ignoreCase: boolean;
  readonly type: number;
  readonly scheme: number;
  /** 0 to 2 for red, green and blue, which are stored together as Y'CbCr. Otherwise -1. */
  readonly color: number;
}

interface Plane extends Channel {
  readonly layer: string;
  readonly scheme: number;
  readonly color: number;
  readonly bytes: Uint8Array;
}

export function unpackDwa(packed: Uint8Array, block: Block): Uint8Array {
  const reader = new ByteReader(packed);
  const [version, , plainSize, acSize, dcSize, runsSize, runsLength, , acCount, , acDeflated] = Array.from(
    { length: 11 },
    () => reader.uint64(),
  );
  if (version !== 2) throw new Error(`DWA version ${version} is not supported`);
  const rules = readRules(new ByteReader(reader.take(reader.uint16() - 2)));
  const [plainData, acData, dcData, runsData] = [plainSize, acSize, dcSize, runsSize].map((size) => reader.take(size));
  const planes = block.channels.map((channel) => classify(channel, rules, block));
  const [plain, cosine, runs] = Object.values(Scheme).map((scheme) => planes.filter((p) => p.scheme === scheme));
  const dcCount = cosine.length * Math.ceil(block.width / 8) * Math.ceil(block.height / 8);
  if (acCount > dcCount * 63 || runsLength > 2 * block.byteLength) throw new Error(DAMAGED);

  if (plain.length > 0) {
    const source = new ByteReader(unpackExactly(plainData, totalBytes(plain)));
    for (const { bytes } of plain) bytes.set(source.take(bytes.length));
  }
  if (runs.length > 0) {
    const source = new ByteReader(expandRuns(unpackExactly(runsData, runsLength), totalBytes(runs)));
    for (const plane of runs) joinBytePlanes(source.take(plane.bytes.length), plane);
  }
  if (cosine.length > 0) {
    const ac = acDeflated ? wordsOf(unpackExactly(acData, 2 * acCount)) : decodeHuffman(acData, acCount);
    const dc = wordsOf(fromDifferences(unpackExactly(dcData, 2 * dcCount)));
    const decoder = new CosineDecoder(dc, ac, block.width, block.height);
    for (const group of groupByColor(cosine)) {
      const halves = decoder.decode(group.length, group.length === 3 || !group[0].perceptuallyLinear);
      for (const [i, { size, bytes }] of group.entries()) {
        bytes.set(bufferOf(size === 2 ? halves[i] : new Float32Array(halves[i]).map(fromHalf)));
      }
    }
  }
  return interleaveRows(
    planes.map(({ bytes }) => bytes),
    block,
  );
}

function readRules(reader: ByteReader): Rule[] {
  const rules: Rule[] = [];
  while (reader.remaining > 0) {
    const [suffix, flags, type] = [reader.name(), reader.uint8(), reader.uint8()];
    const scheme = (flags >> 2) & 3;
    if (scheme > Scheme.runs) throw new Error(DAMAGED);
    rules.push({ suffix, type, scheme, ignoreCase: (flags & 1) === 1, color: (flags >> 4) - 1 });
  }
  return rules;
}

function classify(channel: Channel, rules: readonly Rule[], { width, height }: Block): Plane {
  const layer = channel.name.slice(0, channel.name.lastIndexOf('.') + 1);
  const name = channel.name.slice(layer.length);
  const { scheme = Scheme.plain, color = -1 } =
    rules.findLast(
      ({ suffix, ignoreCase, type }) => type === channel.type && suffix === (ignoreCase ? name.toLowerCase() : name),
    ) ?? {};
  return { ...channel, layer, scheme, color, bytes: new Uint8Array(width * height * channel.size) };
}

/** In stored order: each layer's RGB triple, then the other channels one by one. */
function groupByColor(planes: readonly Plane[]): Plane[][] {
  const triples = [...new Set(planes.map(({ layer }) => layer))]
    .map((layer) => [0, 1, 2].flatMap((color) => planes.find((p) => p.layer === layer && p.color === color) ?? []))
    .filter((triple) => triple.length === 3);
  const grouped = new Set(triples.flat());
  return [...triples, ...planes.filter((plane) => !grouped.has(plane)).map((plane) => [plane])];
}

function joinBytePlanes(source: Uint8Array, { size, bytes }: Plane): void {
  for (let byte = 0, from = 0; byte < size; byte++) {
    for (let to = byte; to < bytes.length; to += size) bytes[to] = source[from++];
  }
}

function totalBytes(planes: readonly Plane[]): number {
  return planes.reduce((sum, { bytes }) => sum + bytes.length, 0);
}

function wordsOf(bytes: Uint8Array): Uint16Array {
  return new Uint16Array(new Uint8Array(bytes).buffer);
}
