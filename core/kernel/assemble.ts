/** Writes a schedule as the body of a WebAssembly function. */
import { isGangedLane, type Local, Node } from './graph.js';
import { GLOBALS } from './memory.js';
import { access, CONTROL, type Code, I32, unsigned, V128 } from './opcodes.js';
import type { Schedule, Segment, Step } from './schedule.js';

const PARAMETER_COUNT = 2;
const IMPORTED_GLOBALS = Object.keys(GLOBALS).length;

const TYPE = { i32: 0x7f, v128: 0x7b };
const MUTABLE = 1;

const SPILL_AREA = [...CONTROL.globalGet, GLOBALS.spill];

/** V8 builds a vector constant anew at each use, in three instructions. From a global it is one load. Zero is free. */
function isPooled({ role, vector, code }: Node): boolean {
  return role === 'constant' && vector && code.findLastIndex((byte) => byte !== 0) >= V128.const.length;
}

class Assembler {
  readonly bytes: number[] = [];
  readonly localTypes: number[] = [];
  readonly constants = new Map<Node, Code>();
  private readonly locals = new Map<Node | Local, Code>();
  /** The enclosing blocks, outermost first. */
  private readonly labels: (symbol | undefined)[] = [];
  /** The current vector's place in spill slot zero. */
  private readonly cursor: Local = { vector: false };
  private segment?: Segment;
  /** The ganged values that the current segment has in locals. */
  private held = new Set<Node>();

  constructor(private readonly schedule: Schedule) {}

  steps(steps: readonly Step[]): void {
    for (const step of steps) {
      if (step instanceof Node) this.define(step);
      else if (step.type === 'segment') this.loopOverGang(step);
      else if (step.type === 'exit') {
        this.push(step.condition);
        this.write(CONTROL.brIf, unsigned(this.labels.length - 1 - this.labels.indexOf(step.label)));
      } else if (step.type === 'repeat') {
        this.block(CONTROL.block, step.label, () =>
          this.block(CONTROL.loop, undefined, () => {
            this.steps(step.body);
            this.write(CONTROL.br, [0]);
          }),
        );
      } else {
        this.push(step.condition);
        this.block(CONTROL.if, undefined, () => {
          this.steps(step.yes);
          if (step.no.length > 0) this.write(CONTROL.else);
          this.steps(step.no);
        });
      }
    }
  }

  private write(...codes: Code[]): void {
    for (const code of codes) this.bytes.push(...code);
  }

  private block(opening: Code, label: symbol | undefined, body: () => void): void {
    this.write(opening);
    this.labels.push(label);
    body();
    this.labels.pop();
    this.write(CONTROL.end);
  }

  private local(owner: Node | Local): Code {
    return this.locals.getOrInsertComputed(owner, () =>
      unsigned(PARAMETER_COUNT + this.localTypes.push(owner.vector ? TYPE.v128 : TYPE.i32) - 1),
    );
  }

  private global(constant: Node): Code {
    return this.constants.getOrInsertComputed(constant, () => unsigned(IMPORTED_GLOBALS + this.constants.size));
  }

  private loopOverGang(segment: Segment): void {
    const cursor = this.local(this.cursor);
    this.segment = segment;
    this.held = new Set();
    this.write(SPILL_AREA, CONTROL.localSet, cursor);
    this.block(CONTROL.loop, undefined, () => {
      this.steps(segment.nodes);
      this.write(CONTROL.localGet, cursor, I32.const, [16], I32.add, CONTROL.localTee, cursor);
      this.push(segment.end);
      this.write(SPILL_AREA, I32.add, I32.lessUnsigned, CONTROL.brIf, [0]);
    });
  }

  private compute(node: Node): void {
    if (node.details.slot !== undefined) this.write(CONTROL.localGet, this.local(this.cursor));
    for (const arg of node.args) this.push(arg);
    this.write(node.code, node.details.local ? this.local(node.details.local) : []);
  }

  private define(node: Node): void {
    if (this.schedule.inlined.has(node)) return;
    this.compute(node);
    if (node.role === 'write') return;
    this.write(CONTROL.localSet, this.local(node));
    this.held.add(node);
    const slot = this.schedule.slots.get(node);
    if (slot === undefined) return;
    this.write(CONTROL.localGet, this.local(this.cursor), CONTROL.localGet, this.local(node));
    this.write(access(node.vector ? V128.store : I32.store, slot));
  }

  private push(node: Node): void {
    if (node === this.segment?.offset) this.write(CONTROL.localGet, this.local(this.cursor), SPILL_AREA, I32.sub);
    else if (isPooled(node)) this.write(CONTROL.globalGet, this.global(node));
    else if (node.role === 'constant' || this.schedule.inlined.has(node)) this.compute(node);
    else if (!node.ganged || this.held.has(node)) this.write(CONTROL.localGet, this.local(node));
    else this.fetch(node);
  }

  /** Brings in a ganged value that this segment has not seen yet. */
  private fetch(node: Node): void {
    const isLane = isGangedLane(node);
    const source = isLane ? node.args[0] : node;
    const slot = this.schedule.slots.get(source);
    if (slot === undefined || (isLane && node.vector)) this.compute(node);
    else {
      const load = node.vector ? V128.load : I32.load;
      this.write(CONTROL.localGet, this.local(this.cursor), access(load, slot + 4 * (node.details.lane ?? 0)));
    }
    this.write(CONTROL.localTee, this.local(node));
    this.held.add(node);
  }
}

/** `globals` are the declarations of those that follow the imported ones. */
export function assemble(schedule: Schedule): { body: number[]; globals: number[][] } {
  const assembler = new Assembler(schedule);
  assembler.steps(schedule.steps);
  const locals = assembler.localTypes.flatMap((type) => [1, type]);
  return {
    body: unsigned(assembler.localTypes.length).concat(locals, assembler.bytes, CONTROL.end),
    // V8 would hold an immutable one in a register from its first use on, and then spill it.
    globals: [...assembler.constants.keys()].map(({ code }) => [TYPE.v128, MUTABLE, ...code, ...CONTROL.end]),
  };
}
