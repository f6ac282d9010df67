// Costs by source line, over all the columns and inlined copies of each.

import {addCosts, columnsOf, grouped, noCosts, once, rows} from 'profile.js';

// The function that a place was written in, which may have been inlined.
export const writtenIn = place => place?.within || place?.function?.name || '';

// A map from file to {file, costs, lines}, where `lines` maps a number to {file, line, within,
// costs}.
export const costsByFile = once(() => {
  const files = new Map();
  for (const {place, self} of rows('lines')) {
    if (!place?.line) continue;
    const {file, line} = place;
    if (!files.has(file)) files.set(file, {file, costs: noCosts(), lines: new Map()});
    const {costs, lines} = files.get(file);
    if (!lines.has(line)) lines.set(line, {file, line, within: writtenIn(place), costs: noCosts()});
    addCosts(costs, self);
    addCosts(lines.get(line).costs, self);
  }
  return files;
});

// Of one file, or of all.
export function costliestLines(metric, file) {
  const files = [...costsByFile().values()].filter(entry => !file || entry.file === file);
  return files.flatMap(entry => [...entry.lines.values()])
      .filter(line => metric.of(line.costs))
      .sort((a, b) => metric.of(b.costs) - metric.of(a.costs));
}

const ownRows = once(() => grouped(rows('lines'), ({place}) => place?.function));

// The lines that were compiled into a function, wherever they were written, with their costs in it.
export function linesCompiledInto(entry, metric) {
  return bySourceLine('lines', ownRows().get(entry) ?? [])
      .filter(({place, self}) => place.line && metric.of(self))
      .sort((a, b) => metric.of(b.self) - metric.of(a.self));
}

// The functions that a line was compiled into, with its costs in each.
export function functionsHolding(line) {
  const copies = rows('lines').filter(({place}) => sameLine(place, line) && place.function);
  return [...grouped(copies, ({place}) => place.function)].map(
      ([entry, own]) => ({
        entry,
        costs: own.reduce((sum, {self}) => addCosts(sum, self), noCosts()),
      }));
}

const COMBINE = {
  sum: (a, b) => Array.isArray(a) ? addCosts([...a], b) : a + b,
  min: Math.min,
  max: Math.max,
};

// Combines those of a table's rows that differ only in the column or the inlined copy of a line.
export function bySourceLine(table, entries) {
  const columns = Object.entries(columnsOf(table));
  const part = (value, type) =>
      type === 'places' ? [value?.file, value?.line || value?.function?.id] : value?.id ?? value;
  const keys = columns.filter(([, {rule}]) => rule === 'key');
  const keyOf = entry => JSON.stringify(keys.map(([name, {type}]) => part(entry[name], type)));
  const combine = (sum, entry) => {
    for (const [name, {rule}] of columns) {
      if (rule in COMBINE) sum[name] = COMBINE[rule](sum[name], entry[name]);
    }
    return sum;
  };
  return [...grouped(entries, keyOf).values()].map(
      ([first, ...rest]) => rest.reduce(combine, {...first}));
}

export const sameLine = (a, b) => a?.line === b.line && a.file === b.file;
