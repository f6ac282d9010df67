// Costs by source line, over all the columns and inlined copies of each.

import {addCosts, noCosts, once, rows} from 'profile.js';

// A map from file to {file, costs, lines}, where `lines` maps a number to {file, line, within,
// costs}.
export const costsByFile = once(() => {
  const files = new Map();
  for (const {place, self} of rows('lines')) {
    if (!place?.line) continue;
    const {file, line} = place;
    if (!files.has(file)) files.set(file, {file, costs: noCosts(), lines: new Map()});
    const {costs, lines} = files.get(file);
    const within = place.within || place.function?.name;
    if (!lines.has(line)) lines.set(line, {file, line, within, costs: noCosts()});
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

export const sameLine = (a, b) => a?.line === b.line && a.file === b.file;
