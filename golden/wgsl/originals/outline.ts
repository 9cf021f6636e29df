/**
 * The top-level declarations of GLSL or HLSL, found without parsing their insides. The translators refuse much of a real
 * shader, such as loose uniforms and combined samplers, so they are given only what an expression reaches.
 */
import { errorAt, type Source } from '../syntax/source.js';

export interface Piece {
  readonly text: string;
  readonly start: number;
}

export interface Item {
  readonly kind: 'function' | 'data' | 'resource' | 'macro';
  readonly names: readonly string[];
  readonly pieces: readonly Piece[];
}

export interface Outline {
  readonly source: Source;
  readonly items: readonly Item[];
  /** The preprocessor lines that the translator needs. */
  readonly directives: readonly Piece[];
  readonly hasIncludes: boolean;
}

const COMMENT = /\/\/(?:\\\r?\n|[^\r\n])*|\/\*[\s\S]*?\*\//g;
const TOKEN = String.raw`"[^"\n]*"|\.?\d[\w.]*|\w+|\+\+|--|&&|\|\||(?:<<|>>|[-+*/%&|^<>=!])=?|\S`;
const DIRECTIVE = String.raw`#(?:\\\r?\n|[^\r\n])*`;
const RESOURCE = /^(?:uniform|in|out|varying|attribute|buffer|shared|[ct]buffer|groupshared)$/;

export const isWord = (text: string): boolean => /^[A-Za-z_]/.test(text);
export const nesting = (text: string): number => Number('([{'.includes(text)) - Number(')]}'.includes(text));
const blank = (text: string): string => text.replace(/[^\r\n]/g, ' ');

function scan(text: string, pattern: string, base = 0): Piece[] {
  return Array.from(text.matchAll(new RegExp(pattern, 'g')), (match) => ({
    text: match[0],
    start: base + match.index,
  }));
}

/** The pieces outside all brackets, and the opening brackets themselves. */
function outermost(pieces: readonly Piece[]): string[] {
  let depth = 0;
  return pieces.flatMap(({ text }) => {
    depth += nesting(text);
    return depth === Math.max(nesting(text), 0) && nesting(text) >= 0 ? [text] : [];
  });
}

function classify(pieces: readonly Piece[], language: 'glsl' | 'hlsl'): Item {
  const words = outermost(pieces);
  const before = (...marks: string[]): string[] =>
    words.filter((word, i) => isWord(word) && marks.includes(words[i + 1]));
  const called = before('(').filter((word) => !/^(?:layout|register|packoffset)$/.test(word));
  if (called.length > 0 && !words.includes('=')) return { kind: 'function', names: called.slice(-1), pieces };
  const isCode = language === 'glsl' || words.some((word) => /^(?:static|const|struct|typedef)$/.test(word));
  if (isCode && !words.some((word) => RESOURCE.test(word))) {
    return { kind: 'data', names: before('=', ',', ';', '[', '{'), pieces };
  }
  const names = pieces.filter(({ text }, i) => isWord(text) && /^[=,;[:]$/.test(pieces[i + 1]?.text));
  return { kind: 'resource', names: names.map(({ text }) => text), pieces };
}

/** An include guard does not count. */
function hasConditions(directives: readonly Piece[]): boolean {
  const lines = directives.map(({ text }) => text.trim()).join('\n');
  return /^#\s*if/m.test(lines.replace(/^#\s*ifndef\s+(\w+)\n#\s*define\s+\1$/m, ''));
}

export function outline(source: Source, language: 'glsl' | 'hlsl'): Outline {
  const items: Item[] = [];
  const directives: Piece[] = [];
  const open: Piece[] = [];
  let pending: Piece[] = [];
  let include: Piece | undefined;
  // Each arm of an #if can open the same block, as with two headers for one function.
  const openAtIf: Piece[][] = [];
  let headers = [0];
  for (const piece of scan(source.text.replace(COMMENT, blank), `${DIRECTIVE}|${TOKEN}`)) {
    if (piece.text.startsWith('#')) {
      const [, command, name, ...body] = scan(piece.text, TOKEN, piece.start);
      if (command?.text === 'define' && name) items.push({ kind: 'macro', names: [name.text], pieces: body });
      if (command?.text.startsWith('if')) openAtIf.push([...open]);
      if (command?.text === 'endif') openAtIf.pop();
      if (/^el(?:se|if)$/.test(command?.text) && openAtIf.length > 0) {
        open.splice(0, open.length, ...openAtIf[openAtIf.length - 1]);
        if (open.length === 0 && pending.length > 0) headers.push(pending.length);
      }
      if (command?.text === 'include') include ??= piece;
      if (!/^(?:version|extension|pragma|line|include)$/.test(command?.text)) directives.push(piece);
      continue;
    }
    pending.push(piece);
    if (nesting(piece.text) > 0) open.push(piece);
    if (nesting(piece.text) < 0 && open.pop()?.text !== '([{'[')]}'.indexOf(piece.text)]) {
      throw errorAt(source, piece.start, `this ${piece.text} has no partner`);
    }
    if (open.length > 0 || (piece.text !== ';' && piece.text !== '}')) continue;
    const item = classify(pending, language);
    if (piece.text === '}' && item.kind !== 'function' && !/^[ct]buffer$/.test(pending[0].text)) continue;
    for (const from of headers) items.push({ ...classify(pending.slice(from), language), pieces: pending });
    [pending, headers] = [[], [0]];
  }
  if (open.length > 0) throw errorAt(source, open[0].start, `this ${open[0].text} is never closed`);
  if (pending.length > 0) items.push(classify(pending, language));
  if (include && hasConditions(directives)) {
    throw errorAt(
      source,
      include.start,
      '#include is not followed, and could change an #if here; give the file after preprocessing',
    );
  }
  return { source, items, directives, hasIncludes: include !== undefined };
}

/** What the given pieces name, what that names in turn, and so on. */
export function reachedItems({ items }: Outline, roots: readonly Piece[]): Item[] {
  const byName = new Map<string, Item[]>();
  for (const item of items) for (const name of item.names) byName.getOrInsert(name, []).push(item);
  const reached = new Set<Item>([{ kind: 'data', names: [], pieces: roots }]);
  for (const { kind, pieces } of reached) {
    for (const [index, { text }] of pieces.entries()) {
      const mayCall = kind === 'macro' || pieces[index + 1]?.text === '(';
      for (const item of byName.get(text) ?? []) {
        if (item.kind !== 'resource' && (item.kind !== 'function' || mayCall)) reached.add(item);
      }
    }
  }
  return items.filter((item) => reached.has(item));
}

/** The source with all else blanked, so that lines and columns stay as they were. */
export function textOf({ source, directives }: Outline, items: readonly Item[]): string {
  const characters = blank(source.text).split('');
  for (const { text, start } of [...directives, ...items.flatMap(({ pieces }) => pieces)]) {
    for (let index = 0; index < text.length; index++) characters[start + index] = text[index];
  }
  return characters.join('').replace(/\r\n?/g, '\n');
}

export type Direction = 'in' | 'out' | 'inout';

/** The words of each argument or parameter in the parentheses that open at `index`. */
export function listAt(pieces: readonly Piece[], index: number): string[][] {
  const entries: string[][] = [[]];
  let depth = 0;
  for (const { text } of groupAt(pieces, index).slice(1, -1)) {
    depth += nesting(text);
    if (depth === 0 && text === ',') entries.push([]);
    else if (text !== 'void') entries[entries.length - 1].push(text);
  }
  return entries.filter((words) => words.length > 0);
}

export function directionsOf({ names, pieces }: Item): Direction[] {
  const opening = pieces.findIndex(({ text }, index) => text === '(' && pieces[index - 1]?.text === names[0]);
  return listAt(pieces, opening).map((words) =>
    words.includes('out') ? (words.includes('in') ? 'inout' : 'out') : words.includes('inout') ? 'inout' : 'in',
  );
}

/** The offset of a line and column, both from 1. */
export function offsetOf({ text }: Source, line: number, column: number): number {
  const breaks = Array.from(text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length);
  return line < 1 ? 0 : Math.min(([0, ...breaks][line - 1] ?? text.length) + column - 1, text.length);
}

/** The pieces from an opening bracket forward to its partner, or from a closing one back. Any other is alone. */
export function groupAt(pieces: readonly Piece[], index: number): Piece[] {
  const step = nesting(pieces[index]?.text ?? '_');
  let end = index;
  for (let depth = step; depth !== 0 && pieces[end + step]; depth += nesting(pieces[end].text)) end += step;
  return pieces.slice(Math.min(index, end), Math.max(index, end) + 1);
}

/** The definitions of those built-in functions that the items use and do not define themselves. */
export function substitutes(definitions: Readonly<Record<string, string>>, items: readonly Item[]): string[] {
  const words = new Set(items.flatMap(({ pieces }) => pieces.map(({ text }) => text)));
  for (const name of items.flatMap(({ names }) => names)) words.delete(name);
  return Object.entries(definitions).flatMap(([name, definition]) => (words.has(name) ? [definition] : []));
}
