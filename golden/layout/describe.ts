import type { LayoutCheck, ShaderLayout } from './index.js';
import { flatten, type TypeLayout } from './packing.js';

/** The first `numeric` columns are aligned to the right. */
function table(rows: readonly (readonly (string | number)[])[], numeric: number): string {
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => String(row[column]).length)));
  const cell = (value: string | number, column: number): string =>
    column < numeric ? String(value).padStart(widths[column]) : String(value).padEnd(widths[column]);
  return rows.map((row) => `  ${row.map(cell).join('  ')}`.trimEnd()).join('\n');
}

function describeStruct(layout: TypeLayout): string {
  const rows = flatten(layout).map(({ offset, size, elements, name, type }) => [
    offset,
    size,
    elements?.stride ?? '',
    name,
    type,
  ]);
  return `${layout.type}: ${layout.size} bytes, aligned to ${layout.align}\n${table([['offset', 'size', 'stride', 'member', 'type'], ...rows], 3)}`;
}

export function describeLayout({ structs, bindings }: ShaderLayout): string {
  const rows = bindings.map(({ group, binding, layout, name, space, type, stages }) => [
    group,
    binding,
    layout?.size ?? '',
    name,
    space ? `<${space}> ${type}` : type,
    stages?.length === 0 ? 'unused' : (stages?.join(', ') ?? ''),
  ]);
  const header = ['group', 'binding', 'bytes', 'name', 'type', 'stages'];
  const sections = [
    ...Object.values(structs).map(describeStruct),
    ...(rows.length ? [`Bindings\n${table([header, ...rows], 3)}`] : []),
  ];
  return sections.join('\n\n') || 'There are no structs and no bindings.';
}

/** Only a struct's first difference is shown, because the rest mostly follow from it. */
export function describeLayoutCheck({ pass, differences }: LayoutCheck): string {
  if (pass) return 'The layouts agree.';
  const byOwner = Map.groupBy(differences, ({ name }) => name.split('.')[0]);
  return [...byOwner.values()]
    .map(([first, ...rest]) => first.message + (rest.length ? ` (and ${rest.length} more)` : ''))
    .join('\n');
}
