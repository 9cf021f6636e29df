/** Removes dead values, cuts gangs into short loops, and finds what passes between those loops. */
import { isGangedLane, Node, type Statement, sourceOf, type Trace } from './graph.js';
import { findLiveness, type Liveness } from './liveness.js';
import { cutIntoSegments } from './segments.js';
import { SLOT_BYTES, SPILL_BYTES } from './spill.js';

export type Step =
  | Node
  | { readonly type: 'if'; readonly condition: Node; readonly yes: Step[]; readonly no: Step[] }
  | { readonly type: 'repeat'; readonly label: symbol; readonly body: Step[] }
  | { readonly type: 'exit'; readonly label: symbol; readonly condition: Node }
  | Segment;

/** One loop over the vectors of a gang. */
export interface Segment {
  readonly type: 'segment';
  readonly end: Node;
  readonly offset: Node;
  readonly nodes: Node[];
}

export interface Schedule {
  readonly steps: Step[];
  /** Pure values with one use, beside their definition. They need no local. */
  readonly inlined: ReadonlySet<Node>;
  /** The byte offset in the spill area of each value that leaves its segment. */
  readonly slots: ReadonlyMap<Node, number>;
}

type Gang = Pick<Segment, 'end' | 'offset'>;

/** In a gang, what all vectors share runs first, and the rest follows in segments. */
function lower(statements: readonly Statement[], liveness: Liveness, gang?: Gang): Step[] {
  const steps: Step[] = [];
  let pending: Node[] = [];
  const flush = (): void => {
    const placed = pending.filter((node) => !isGangedLane(node) && !liveness.finalReads.has(node));
    if (gang)
      for (const nodes of cutIntoSegments(placed))
        steps.push({ type: 'segment', end: gang.end, offset: gang.offset, nodes });
    pending = [];
  };
  for (const statement of statements) {
    if (statement instanceof Node) {
      if (liveness.uses.has(statement)) (statement.ganged ? pending : steps).push(statement);
      continue;
    }
    flush();
    if (statement.type === 'gang') steps.push(...lower(statement.body, liveness, statement));
    if (statement.type === 'exit') steps.push(statement);
    if (statement.type === 'repeat') steps.push({ ...statement, body: lower(statement.body, liveness, gang) });
    if (statement.type === 'if') {
      steps.push({ ...statement, yes: lower(statement.yes, liveness, gang), no: lower(statement.no, liveness, gang) });
    }
  }
  flush();
  return steps;
}

function findInlined(steps: readonly Step[], uses: ReadonlyMap<Node, number>, inlined: Set<Node>): void {
  // Nesting is bounded so that writing the code out cannot overflow the stack.
  const depths = new Map<Node, number>();
  for (const step of steps) {
    if (step instanceof Node) {
      const inputs = step.args.filter(
        (arg) => arg.role === 'pure' && uses.get(arg) === 1 && (depths.get(arg) ?? 99) < 32,
      );
      for (const input of inputs) inlined.add(input);
      depths.set(step, 1 + Math.max(0, ...inputs.map((input) => depths.get(input) ?? 0)));
    } else if (step.type === 'segment') findInlined(step.nodes, uses, inlined);
    else if (step.type === 'repeat') findInlined(step.body, uses, inlined);
    else if (step.type === 'if') for (const arm of [step.yes, step.no]) findInlined(arm, uses, inlined);
  }
}

/** The first and last segment of each value that leaves its own. A use inside a later loop lasts to that loop's end. */
function findLifetimes(steps: readonly Step[]): Map<Node, { first: number; last: number }> {
  const definedIn = new Map<Node, number>();
  const lifetimes = new Map<Node, { first: number; last: number }>();
  let segment = 0;
  const visit = (step: Step): void => {
    if (step instanceof Node) {
      for (const arg of step.args) {
        const first = definedIn.get(sourceOf(arg));
        // A store and four scalar loads are cheaper than taking four lanes out of a register.
        if (first !== undefined && (first < segment || (isGangedLane(arg) && !arg.vector))) {
          lifetimes.set(sourceOf(arg), { first, last: segment });
        }
      }
      if (step.ganged) definedIn.set(step, segment);
    } else if (step.type === 'segment') {
      segment++;
      step.nodes.forEach(visit);
    } else if (step.type === 'if') [...step.yes, ...step.no].forEach(visit);
    else if (step.type === 'repeat') {
      const before = segment;
      step.body.forEach(visit);
      for (const life of lifetimes.values()) if (life.first <= before && life.last > before) life.last = segment;
    }
  };
  steps.forEach(visit);
  return lifetimes;
}

function assignSlots(steps: readonly Step[], reserved: number): Map<Node, number> {
  const slots = new Map<Node, number>();
  const busyUntil: number[] = Array(reserved).fill(Infinity);
  for (const [node, { first, last }] of [...findLifetimes(steps)].sort((a, b) => a[1].first - b[1].first)) {
    const free = busyUntil.findIndex((until) => until < first);
    const slot = free < 0 ? busyUntil.length : free;
    busyUntil[slot] = last;
    slots.set(node, slot * SLOT_BYTES);
  }
  if (busyUntil.length * SLOT_BYTES > SPILL_BYTES) throw new Error('A gang keeps too many values');
  return slots;
}

export function schedule({ root, reservedSlots }: Trace): Schedule {
  const liveness = findLiveness(root.statements);
  const steps = lower(root.statements, liveness);
  const inlined = new Set<Node>();
  findInlined(steps, liveness.uses, inlined);
  const slots = assignSlots(steps, reservedSlots);
  for (const read of liveness.finalReads) slots.set(read, read.details.slot as number);
  return { steps, inlined, slots };
}
