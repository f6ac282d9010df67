// Miss ratio against cache size, from reuse distances, for the program, a loop or an object.

import {binaryTicks, decimalTicks, stepChart} from 'chart.js';
import {el, fill} from 'dom.js';
import {bytes, count, exactPercent, percent, position} from 'format.js';
import {shortName} from 'names.js';
import {grouped, once, ran, row, rows} from 'profile.js';
import {href, remember} from 'route.js';
import {nameColumn, numberColumn, placeColumn} from 'sections.js';
import {Table} from 'table.js';
import {analysisOff, card, estimateBadge, hint, loopLink, objectLink} from 'widgets.js';

const accessesIn = bins => bins.reduce((sum, bin) => sum + bin.accesses, 0);

// One for each {loop, object} of the table, with its `bins` and all their `accesses`.
const curves = once(() => {
  const scopes = grouped(rows('reuse'), ({loop, object}) => `${loop?.id} ${object?.id}`);
  const curve = bins =>
      ({loop: bins[0].loop, object: bins[0].object, bins, accesses: accessesIn(bins)});
  return [...scopes.values()].map(curve);
});

// First uses, whose bin has 0 bytes, miss at any size.
const missesAt = ({bins}, size) =>
    accessesIn(bins.filter(bin => bin.bytes === 0 || bin.bytes > size));
const missRatio = (curve, size) => curve.accesses && missesAt(curve, size) / curve.accesses;

function nameOf({loop, object}) {
  const parts = [object?.name, loop && `loop ${position(loop)} in ${shortName(loop.function)}`];
  return parts.filter(Boolean).join(', ') || 'whole program';
}

function chart(shown, levels) {
  const sizes = [...rows('reuse').map(bin => bin.bytes), ...levels.map(level => level.size)];
  const xs = [...new Set(sizes)].filter(Boolean).sort((a, b) => a - b);
  const ticks = binaryTicks(xs[0] ?? 1, 2 * (xs[xs.length - 1] ?? 1));
  const series =
      shown.map(curve => ({label: nameOf(curve), values: xs.map(x => missRatio(curve, x))}));
  const marks = levels.map(({level, size}) => ({at: size, label: `${level} ${bytes(size)}`}));
  const highest = Math.max(...series.map(({values}) => values[0]));
  return stepChart({
    x: {title: 'Cache size', ticks, format: bytes, log: true, marks},
    y: {title: 'Miss ratio', ticks: decimalTicks(highest), format: exactPercent},
    xs,
    series,
    end: ticks[ticks.length - 1],
  });
}

export function reuseView() {
  if (!rows('reuse').length) {
    if (ran('reuse')) return {element: card('Cache sizes', hint('No access was seen.'))};
    const answers = 'It gives the miss ratio at every cache size from one run.';
    return {element: card('Cache sizes', analysisOff('reuse', answers))};
  }
  const levels = rows('caches').filter(cache => cache.level !== 'I1');
  const find = (loop, object) => curves().find(it => it.loop === loop && it.object === object);
  const link = ({loop, object}) => href('reuse', {loop: loop?.id ?? 0, object: object?.id ?? 0});
  const columns = [
    nameColumn(
        'Accesses of', ({loop, object}) => object?.name ?? (loop ? 'loop' : 'whole program')),
    placeColumn('Where', ({loop, object}) => object ?? loop),
    nameColumn('Function', ({loop, object}) => (object ?? loop)?.function),
    numberColumn('Accesses', 'accesses', {sorted: true}),
    ...levels.map(({level, size}) => {
      const value = curve => missesAt(curve, size);
      const cell = curve =>
          [count(value(curve)), ' ', el('span.ratio', percent(value(curve), curve.accesses))];
      return {title: `Misses at ${level}'s size`, value, format: count, cell};
    }),
  ];
  const list = new Table(curves(), columns, {link, filter: 'Filter loops and objects', limit: 30});
  const picture = el('');
  const model = 'For a fully associative LRU cache. A real level misses more where lines conflict.';
  return {
    element: el('.stack.pinned', picture, el('section.card.list', list.element)),
    show({loop, object}) {
      const chosen = list.select(find(row('loops', loop), row('objects', object)));
      if (!chosen) return;
      remember({loop: chosen.loop?.id, object: chosen.object?.id});
      const shown = [...new Set([chosen, find()])].filter(Boolean);
      const subject = [
        chosen.object && [objectLink(chosen.object), '. '],
        chosen.loop && ['Loop ', loopLink(chosen.loop), '. '],
      ];
      fill(
          picture,
          card(
              ['Miss ratio against cache size', estimateBadge('reuse')], hint(subject, model),
              chart(shown, levels)));
    },
  };
}
