// The memory that each thread touched in each interval of its instructions.

import {binaryTicks, decimalTicks, stepChart} from 'chart.js';
import {el, fill} from 'dom.js';
import {bytes, compact, count} from 'format.js';
import {leftOut, ran, related, rows} from 'profile.js';
import {go, href} from 'route.js';
import {nameColumn, placeColumn} from 'sections.js';
import {table} from 'table.js';
import {nodeKind, nodeName, pathTo} from 'tree.js';
import {analysisOff, card, hint} from 'widgets.js';

const SERIES = {
  either: 'read or written',
  read: 'read',
  written: 'written'
};

// An interval without accesses has no row.
function withIdleIntervals(intervals) {
  return intervals.flatMap((interval, index) => {
    const end = interval.start + interval.instructions;
    const idle = {start: end, either: 0, read: 0, written: 0};
    return intervals[index + 1]?.start > end ? [interval, idle] : [interval];
  });
}

function chart(intervals) {
  const last = intervals[intervals.length - 1], end = last.start + last.instructions;
  const series =
      Object.entries(SERIES).map(([key, label]) => ({label, values: intervals.map(it => it[key])}));
  const sizes = series.flatMap(({values}) => values).filter(Boolean).sort((a, b) => a - b);
  const ticks = binaryTicks((sizes[0] ?? 2) / 2, (sizes[sizes.length - 1] ?? 1) * 2);
  const marks =
      rows('caches')
          .filter(
              ({level, size}) => level !== 'I1' && size >= ticks[0] && size <= Math.max(...ticks))
          .map(({level, size}) => ({at: size, label: `${level} ${bytes(size)}`}));
  return stepChart({
    x: {title: 'Instructions', ticks: decimalTicks(end), format: compact},
    y: {title: 'Working set', ticks, format: bytes, log: true, marks},
    xs: intervals.map(interval => interval.start),
    series,
    end,
  });
}

// The function that a loop is in, or that calls a function.
function within({node}) {
  const caller = pathTo(node.parent).findLast(above => nodeKind(above) === 'function');
  return node.loop?.function ?? caller?.function?.name;
}

function largestEntries() {
  const sets = rows('working_sets').filter(set => set.node && set.access === 'either');
  const columns = [
    nameColumn('Function or loop', ({node}) => node.loop ? 'loop' : nodeName(node)),
    placeColumn('At', ({node}) => node.loop ?? node.place),
    nameColumn('Within', within),
    {title: 'Entries', value: set => set.entries, format: count},
    {title: 'Mean', value: set => set.total / set.entries, format: bytes},
    {title: 'Largest', value: set => set.max, format: bytes, sorted: true},
  ];
  const link = set => href('tree', {node: set.node.id});
  return card(
      'Working set of one entry',
      table(sets, columns, {link, filter: 'Filter functions and loops', limit: 10}));
}

export function timelineView() {
  if (!ran('workingset')) {
    const answers =
        'It measures the memory that each loop, function and stretch of the run touches.';
    return {element: card('Working set', analysisOff('workingset', answers))};
  }
  if (!rows('timeline').length) {
    const why = rows('ranks').length ?
        'Each process has its own timeline, so a merged profile has none.' :
        'No access was seen.';
    return {element: el('.stack', card('Working set over time', hint(why)), largestEntries())};
  }
  const threads = [...new Set(rows('timeline').map(it => it.thread))].sort((a, b) => a - b);
  const onchange = event => go('timeline', {thread: event.target.value});
  const choice =
      el('select', {'aria-label': 'Thread', onchange},
         threads.map(thread => el('option', {value: thread}, `Thread ${thread}`)));
  const picture = el('');
  const top = card('Working set over time', threads.length > 1 && choice, picture);
  return {
    element: el('.stack', top, largestEntries()),
    show({thread}) {
      const chosen = threads.includes(Number(thread)) ? Number(thread) : threads[0];
      const intervals = related('timeline', 'thread', chosen).sort((a, b) => a.start - b.start);
      const step =
          `Distinct bytes touched in each ${count(intervals[0].instructions)} instructions.`;
      choice.value = chosen;
      fill(
          picture,
          hint(step, leftOut.timeline && ' The later intervals were left out of this page.'),
          chart(withIdleIntervals(intervals)));
    },
  };
}
