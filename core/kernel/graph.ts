/** The graph that tracing builds: values and statements in program order, with equal pure values merged. */
import { type Code, I32, I32X4, signed, V128 } from './opcodes.js';

export type Kind = 'float' | 'int' | 'mask';

/**
 * - `constant` has no place in the program and is written out at each use.
 * - `pure` depends on its arguments alone.
 * - `read` keeps its place, and is dropped when nothing uses it.
 * - `write` has an effect and no value.
 */
export type Role = 'constant' | 'pure' | 'read' | 'write';

/** A mutable WebAssembly local. */
export interface Local {
  readonly vector: boolean;
}

export interface NodeDetails {
  /** The code is followed by this local's index. */
  readonly local?: Local;
  /** The node reads or writes this variable. Writes to a variable that nothing reads are dropped. */
  readonly variable?: object;
  /** That variable belongs to a gang, and lies at this offset in the spill area. */
  readonly slot?: number;
  /** The node is this lane of its first argument: as a scalar, or in all four lanes. */
  readonly lane?: number;
  /** The node belongs to each vector of a gang even though no argument does. */
  readonly ganged?: boolean;
}

export class Node<K extends Kind = Kind> {
  /** Whether it differs between the vectors of the enclosing gang. */
  readonly ganged: boolean;

  constructor(
    readonly id: number,
    readonly kind: K,
    /** Four lanes, or one scalar. Floats are always vectors. */
    readonly vector: boolean,
    readonly role: Role,
    readonly code: Code,
    readonly args: readonly Node[],
    readonly scope: Scope,
    readonly details: NodeDetails,
  ) {
    this.ganged = details.ganged ?? args.some((arg) => arg.ganged);
  }
}

/** A ganged lane has no place of its own: a segment that needs it takes it from the vector, or from its slot. */
export function isGangedLane(node: Node): boolean {
  return node.ganged && node.details.lane !== undefined;
}

export function sourceOf(node: Node): Node {
  return isGangedLane(node) ? sourceOf(node.args[0]) : node;
}

export type Statement =
  | Node
  | { readonly type: 'if'; readonly condition: Node; readonly yes: Statement[]; readonly no: Statement[] }
  /** Runs until an `exit` that names its label. */
  | { readonly type: 'repeat'; readonly label: symbol; readonly body: Statement[] }
  | { readonly type: 'exit'; readonly label: symbol; readonly condition: Node }
  /** Ganged nodes inside run once for each `offset` = 0, 16, ... below `end`. */
  | { readonly type: 'gang'; readonly end: Node; readonly offset: Node; readonly body: Statement[] }
  /** Every vector of the gang arrives here before any goes on. */
  | { readonly type: 'barrier' };

interface Scope {
  readonly parent?: Scope;
  readonly statements: Statement[];
  readonly known: Map<string, Node>;
  open: boolean;
}

export interface Trace {
  readonly root: Scope;
  scope: Scope;
  nodeCount: number;
  /** Numbers that are already constants, for each kind. Kernels use the same few again and again. */
  readonly constants: Record<Kind, Map<number, Node>>;
  inGang?: boolean;
  /** Spill slots that gang variables hold. */
  reservedSlots: number;
  /** Changes at the start and end of every branch and loop. */
  stretch: number;
}

let active: Trace | undefined;

export function isTracing(): boolean {
  return active !== undefined;
}

export function currentTrace(): Trace {
  if (!active) throw new Error('This operation only works while a kernel is being traced');
  return active;
}

export function trace(body: () => void): Trace {
  const root: Scope = { statements: [], known: new Map(), open: true };
  const outer = active;
  active = {
    root,
    scope: root,
    nodeCount: 0,
    constants: { float: new Map(), int: new Map(), mask: new Map() },
    reservedSlots: 0,
    stretch: 0,
  };
  try {
    body();
    return active;
  } finally {
    active = outer;
  }
}

/** Traces the body of a branch or loop. */
export function traceBlock(body: () => void): Statement[] {
  const current = currentTrace();
  const parent = current.scope;
  const scope: Scope = { parent, statements: [], known: new Map(), open: true };
  current.scope = scope;
  current.stretch++;
  body();
  current.stretch++;
  scope.open = false;
  current.scope = parent;
  return scope.statements;
}

export function append(statement: Statement): void {
  currentTrace().scope.statements.push(statement);
}

export function createNode<K extends Kind>(
  kind: K,
  vector: boolean,
  role: Role,
  code: Code,
  args: readonly Node[] = [],
  details: NodeDetails = {},
): Node<K> {
  const current = currentTrace();
  const mergeable = role === 'pure' || role === 'constant';
  let key = mergeable ? kind + String.fromCharCode(...code) : '';
  for (const arg of args) {
    if (!arg.scope.open) throw new Error('A value left its branch or loop; use a variable');
    if (mergeable) key += `:${arg.id}`;
  }
  for (let scope: Scope | undefined = current.scope; mergeable && scope; scope = scope.parent) {
    const known = scope.known.get(key);
    if (known) return known as Node<K>;
  }
  const scope = role === 'constant' ? current.root : current.scope;
  const node = new Node(current.nodeCount++, kind, vector, role, code, args, scope, details);
  if (mergeable) scope.known.set(key, node);
  if (role !== 'constant') scope.statements.push(node);
  return node;
}

export function vectorOp<K extends Kind>(kind: K, code: Code, ...args: Node[]): Node<K> {
  return createNode(kind, true, 'pure', code, args);
}

export function scalarOp<K extends Kind>(kind: K, code: Code, ...args: Node[]): Node<K> {
  return createNode(kind, false, 'pure', code, args);
}

/** A constant with a value for each lane. Unlike a plain number, it is never folded in float64. */
export function lanesOf<K extends Kind>(kind: K, values: readonly number[]): Node<K> {
  const lanes = kind === 'float' ? Float32Array.from(values) : Int32Array.from(values);
  return createNode(kind, true, 'constant', [...V128.const, ...new Uint8Array(lanes.buffer)]);
}

function splatConstant<K extends Kind>(kind: K, value: number): Node<K> {
  const known = currentTrace().constants[kind];
  // A map cannot tell the two zeros apart.
  const node = (value !== 0 && known.get(value)) || lanesOf(kind, [value, value, value, value]);
  known.set(value, node);
  return node as Node<K>;
}

export type Value = number | boolean | Node;

export function asScalar(value: Value): Node {
  if (!(value instanceof Node))
    return createNode('int', false, 'constant', [...I32.const, ...signed(Number(value) | 0)]);
  if (value.vector) throw new Error('Expected one value for all lanes');
  return value;
}

export function asVector<K extends Kind>(kind: K, value: Value): Node<K> {
  if (!(value instanceof Node)) return splatConstant(kind, kind === 'mask' ? -Number(value) : Number(value));
  if (value.kind !== kind) throw new Error(`Expected a ${kind} and got a ${value.kind}`);
  if (value.vector) return value as Node<K>;
  return vectorOp(kind, I32X4.splat, kind === 'mask' ? scalarOp('int', I32.sub, asScalar(0), value) : value);
}

export function isVector(value: Value): value is Node {
  return value instanceof Node && value.vector;
}
