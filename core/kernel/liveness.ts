import { Node, type Statement } from './graph.js';

export interface Liveness {
  /** How often each needed node is used. A needed write is there with no uses. */
  readonly uses: ReadonlyMap<Node, number>;
  /** Reads of a gang variable that follow its last write. Their value stays in the variable's slot. */
  readonly finalReads: ReadonlySet<Node>;
}

export function findLiveness(program: readonly Statement[]): Liveness {
  const uses = new Map<Node, number>();
  const finalReads = new Set<Node>();
  const readVariables = new Set<object | undefined>([undefined]);
  const writtenLater = new Set<object | undefined>();
  const use = (node: Node): unknown => uses.set(node, (uses.get(node) ?? 0) + 1);
  const visitNode = (node: Node): void => {
    const { variable, slot } = node.details;
    if (node.role === 'write' && readVariables.has(variable)) uses.set(node, 0);
    if (!uses.has(node)) return;
    if (node.role === 'write') writtenLater.add(variable);
    else if (slot !== undefined && !writtenLater.has(variable)) finalReads.add(node);
    readVariables.add(variable);
    node.args.forEach(use);
  };
  const visit = (statements: readonly Statement[]): void => {
    for (const statement of statements.toReversed()) {
      if (statement instanceof Node) {
        visitNode(statement);
        continue;
      }
      if ('body' in statement) visit(statement.body);
      if ('condition' in statement) use(statement.condition);
      if (statement.type === 'gang') use(statement.end);
      if (statement.type === 'if') [statement.no, statement.yes].forEach(visit);
    }
  };
  // In a loop, a read can need a write that comes after it.
  for (let known = 0; known < readVariables.size;) {
    known = readVariables.size;
    for (const collection of [uses, finalReads, writtenLater]) collection.clear();
    visit(program);
  }
  return { uses, finalReads };
}
