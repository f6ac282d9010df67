// Tables that several views show, each for its own choice of rows. No rows give no section.

import {el} from 'dom.js';
import {count, mean, percent, position, range} from 'format.js';
import {bySourceLine} from 'lines.js';
import {related} from 'profile.js';
import {table} from 'table.js';
import {loopLink, objectLink, placeLink} from 'widgets.js';

export function section(title, rows, columns, options = {}) {
  return rows.length && [el('h3', title), table(rows, columns, {limit: 12, ...options})];
}

export function placeColumn(title, placeOf) {
  const cell = row => placeOf(row) && placeLink(placeOf(row));
  return {title, value: row => placeOf(row) ? position(placeOf(row)) : '', cell};
}

// A name, with its position on a second line.
export function namedPlaceColumn(title, nameOf, placeOf) {
  const where = row => placeOf(row) && el('small', placeLink(placeOf(row)));
  const value = row => `${nameOf(row)} ${placeOf(row) ? position(placeOf(row)) : ''}`;
  return {title, value, cell: row => [nameOf(row), where(row)], wide: true};
}

export const numberColumn = (title, key, options) =>
    ({title, value: row => row[key], format: count, ...options});

export function distanceColumn() {
  const average = dep => dep.carrier ? dep.total_distance / dep.count : undefined;
  const cell = dep => dep.carrier &&
      (dep.at_least ? '≥ ' : '') + range(dep.min_distance, average(dep), dep.max_distance);
  return {title: 'Distance', value: average, format: mean, cell};
}

export function dependenceSection(title, deps, {carriers}) {
  const scope = dep => dep.between_threads ? 'another thread' : 'no loop';
  return section(title, bySourceLine('deps', deps), [
    {title: 'Kind', value: dep => dep.kind},
    {title: 'Variable', value: dep => dep.variable, wide: true},
    placeColumn('From', dep => dep.source),
    placeColumn('To', dep => dep.sink),
    carriers && {
      title: 'Carried by',
      value: dep => dep.carrier ? position(dep.carrier) : scope(dep),
      cell: dep => dep.carrier ? loopLink(dep.carrier) : scope(dep),
    },
    distanceColumn(),
    numberColumn('Count', 'count', {sorted: true}),
  ]);
}

export const objectColumn = (title, objectOf) => ({
  title,
  value: row => objectOf(row)?.name,
  cell: row => objectOf(row) && objectLink(objectOf(row)),
  wide: true,
});

// `subject` is the column that tells the rows apart.
export function causeSection(causes, subject) {
  return section('Why it misses', bySourceLine('causes', causes), [
    subject,
    {title: 'Level', value: cause => cause.level},
    numberColumn('Cold', 'cold'),
    numberColumn('Capacity', 'capacity', {sorted: true}),
    numberColumn('Conflict', 'conflict'),
    {
      title: 'Line used',
      value: cause => cause.bytes_fetched ? cause.bytes_used / cause.bytes_fetched : undefined,
      format: share => percent(share, 1),
    },
  ]);
}

export function patternSection(patterns) {
  const strides = pattern =>
      related('strides', 'pattern', pattern)
          .sort((a, b) => a.level - b.level)
          .map(stride => stride.regular_steps ? `${stride.bytes} B` : 'varies')
          .join(', ');
  return section('Access patterns', patterns, [
    {title: 'Access', value: ({is_store, size}) => `${is_store ? 'store' : 'load'} ${size} B`},
    {title: 'Variable', value: pattern => pattern.variable, wide: true},
    {title: 'Pattern', value: pattern => pattern.kind},
    {title: 'Steps, inner first', value: strides},
    numberColumn('Count', 'accesses', {sorted: true}),
  ]);
}
