// Tables that several views show, each for its own choice of rows. No rows give no section.

import {el} from 'dom.js';
import {count, percent, position, range} from 'format.js';
import {bySourceLine} from 'lines.js';
import {nameText} from 'names.js';
import {related} from 'profile.js';
import {table} from 'table.js';
import {estimateBadge, loopLink, objectLink, placeLink} from 'widgets.js';

// `analysis` is the one that counted the rows, if those may be estimates.
export function section(title, rows, columns, {analysis, ...options} = {}) {
  return rows.length && [
    el('h3', title, analysis && estimateBadge(analysis)),
    table(rows, columns, {limit: 12, ...options})
  ];
}

export const nameColumn = (title, nameOf) =>
    ({title, value: nameOf, cell: row => nameText(nameOf(row)), wide: true});

export function placeColumn(title, placeOf) {
  const cell = row => placeOf(row) && placeLink(placeOf(row));
  return {title, value: row => placeOf(row) ? position(placeOf(row)) : '', cell};
}

// A name, with its position on a second line.
export function namedPlaceColumn(title, nameOf, placeOf) {
  const where = row => placeOf(row) && el('small', placeLink(placeOf(row)));
  const value = row => `${nameOf(row)} ${placeOf(row) ? position(placeOf(row)) : ''}`;
  return {title, value, cell: row => [nameText(nameOf(row)), where(row)], wide: true};
}

export const numberColumn = (title, key, options) =>
    ({title, value: row => row[key], format: count, ...options});

function distance({carrier, at_least, min_distance, total_distance, max_distance, count: times}) {
  if (!carrier) return null;
  const span = range(min_distance, total_distance / times, max_distance);
  return el('small', `distance ${span}${at_least ? ' or more' : ''}`);
}

// `linkTo` shows an end of a dependence, and `across` what lies between its ends.
export function dependenceTable(title, deps, linkTo, across, marked) {
  const name = dep => `${dep.kind} ${dep.variable}`;
  const ends = ({source, sink}) =>
      el('small', source && linkTo(source), ' → ', sink && linkTo(sink));
  return section(
      title, deps,
      [
        {title: 'Dependence', value: name, cell: dep => [name(dep), ends(dep)], wide: true},
        {
          title: 'Across',
          value: dep => String(dep.carrier?.id ?? ''),
          cell: dep => [across(dep), distance(dep)]
        },
        numberColumn('Count', 'count', {sorted: true}),
      ],
      {limit: 8, marked});
}

export function dependenceSection(title, deps, marked) {
  const scope = dep => dep.between_threads ? 'threads' : 'no loop';
  const across = dep => dep.carrier ? ['loop ', loopLink(dep.carrier)] : scope(dep);
  return dependenceTable(title, bySourceLine('deps', deps), placeLink, across, marked);
}

export const objectColumn = (title, objectOf) => ({
  title,
  value: row => objectOf(row)?.name,
  cell: row => objectOf(row) && objectLink(objectOf(row)),
  wide: true,
});

// `subject` is the column that tells the rows apart.
export function causeSection(causes, subject) {
  return section(
      'Why it misses', bySourceLine('causes', causes),
      [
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
      ],
      {analysis: 'causes'});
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
