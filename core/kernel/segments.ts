/**
 * Cuts the straight code of a gang into short loops. A short loop pays for the values that pass through the spill area.
 * A long one waits on its own chain of results, because the processor cannot see as far as the next vector.
 */
import { type Node, sourceOf } from './graph.js';
import { F32X4, V128 } from './opcodes.js';

/** Past this, the values of a loop no longer fit in sixteen registers. */
const MOST_NODES = 60;
const LOOP_INSTRUCTIONS = 6;

/** About the longest chain that an out-of-order processor hides. Speed moves by 3% from 35 to 75. */
const HIDDEN_CYCLES = 42;

/** Rough latencies. A lane reaches a scalar register through a store and a load. */
const CYCLES = { integer: 1.5, float: 3, spillLoad: 7, scalarLane: 10, divide: 12, load: 14 };

/** One ganged argument. Places are indices in the list of nodes, and -1 is before it. */
interface Input {
  readonly made: number;
  readonly previousUse: number;
  /** Not zero for a lane, which takes an instruction of its own. */
  readonly laneCycles: number;
}

interface Work {
  readonly instructions: number;
  readonly cycles: number;
  readonly inputs: readonly Input[];
  lastUse: number;
}

function cyclesOf({ code, role, kind, args }: Node): number {
  if (role === 'write' || code.length === 0) return 0;
  if (role === 'read') return args.length > 0 ? CYCLES.load : CYCLES.spillLoad;
  if (code === F32X4.div || code === F32X4.sqrt) return CYCLES.divide;
  return kind === 'float' && code[1] !== V128.shuffle[1] ? CYCLES.float : CYCLES.integer;
}

function measure(nodes: readonly Node[]): Work[] {
  const places = new Map<Node, number>();
  const latestUses = new Map<Node, number>();
  const works: Work[] = [];
  for (const node of nodes) {
    const place = works.length;
    const inputs: Input[] = [];
    for (const arg of node.args) {
      if (!arg.ganged) continue;
      const made = places.get(sourceOf(arg)) ?? -1;
      const laneCycles = arg.details.lane === undefined ? 0 : arg.vector ? CYCLES.integer : CYCLES.scalarLane;
      inputs.push({ made, previousUse: latestUses.get(arg) ?? -1, laneCycles });
      latestUses.set(arg, place);
      if (made >= 0) works[made].lastUse = place;
    }
    places.set(node, place);
    works.push({ instructions: Math.min(node.code.length, 1), cycles: cyclesOf(node), inputs, lastUse: place });
  }
  return works;
}

/** Prices segments that grow from one place, a node at a time. */
class Estimate {
  private start = 0;
  private instructions = 0;
  private chainCycles = 0;
  private readonly readyAt: Float64Array;
  /** How many values of the segment need no store once it reaches each place. */
  private readonly endings: Int32Array;

  constructor(private readonly works: readonly Work[]) {
    this.readyAt = new Float64Array(works.length);
    this.endings = new Int32Array(works.length);
  }

  begin(start: number, limit: number): void {
    this.start = start;
    this.instructions = LOOP_INSTRUCTIONS;
    this.chainCycles = 0;
    this.endings.fill(0, start, limit);
  }

  /** Returns the cost of the segment that ends with this node, in instructions. */
  extend(place: number): number {
    const { instructions, cycles, inputs, lastUse } = this.works[place];
    let wait = 0;
    for (let index = 0; index < inputs.length; index++) {
      const { made, previousUse, laneCycles } = inputs[index];
      const isSpilled = made < this.start;
      wait = Math.max(wait, isSpilled ? CYCLES.spillLoad : this.readyAt[made] + laneCycles);
      if (previousUse < this.start && (isSpilled || laneCycles > 0)) this.instructions++;
    }
    this.readyAt[place] = wait + cycles;
    this.chainCycles = Math.max(this.chainCycles, wait + cycles);
    this.endings[lastUse]++;
    this.instructions += instructions + 1 - this.endings[place];
    const strain = this.chainCycles / HIDDEN_CYCLES;
    return this.instructions * Math.sqrt(Math.sqrt(1 + strain * strain * strain * strain));
  }
}

/** The cuts with the least total cost. They never change a result. */
export function cutIntoSegments(nodes: readonly Node[]): Node[][] {
  const count = nodes.length;
  // A reduction comes last. Each vector must write its total before the next reads it, so no cut may follow the read.
  const reduction = nodes.findIndex((node) => node.details.local);
  const lastCut = reduction < 0 ? count - 1 : reduction;
  const estimate = new Estimate(measure(nodes));
  const leastCost = new Float64Array(count + 1).fill(Infinity, 1);
  const bestStart = new Int32Array(count + 1);
  for (let start = 0; start <= lastCut; start++) {
    const limit = start + MOST_NODES > lastCut ? count : start + MOST_NODES;
    estimate.begin(start, limit);
    for (let end = start + 1; end <= limit; end++) {
      const cost = leastCost[start] + estimate.extend(end - 1);
      if (cost >= leastCost[end]) continue;
      leastCost[end] = cost;
      bestStart[end] = start;
    }
  }
  const segments: Node[][] = [];
  for (let end = count; end > 0; end = bestStart[end]) segments.unshift(nodes.slice(bestStart[end], end));
  return segments;
}
