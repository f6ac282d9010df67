// Miss ratio against cache size, from reuse distances, for the program, a loop or an object.

import {binaryTicks, decimalTicks, stepChart} from 'chart.js';
import {el, fill} from 'dom.js';
import {bytes, percent, position} from 'format.js';
import {grouped, once, row, rows} from 'profile.js';
import {href} from 'route.js';
import {numberColumn} from 'sections.js';
import {Table} from 'table.js';
import {analysisOff, card, hint, loopLink, objectLink} from 'widgets.js';

const accessesIn = bins => bins.reduce((sum, bin) => sum + bin.accesses, 0);

// One for each {loop, object} of the table, with its `bins` and all their `accesses`.
const curves = once(() => {
  const scopes = grouped(rows('reuse'), ({loop, object}) => `${loop?.id} ${object?.id}`);
  const curve = bins =>
      ({loop: bins[0].loop, object: bins[0].object, bins, accesses: accessesIn(bins)});
  return [...scopes.values()].map(curve);
});

// First uses, whose bin has 0 bytes, miss at any size.
function missRatio({bins, accesses}, size) {
  const missed = bins.filter(bin => bin.bytes === 0 || bin.bytes > size);
  return accesses && accessesIn(missed) / accesses;
}

function nameOf({loop, object}) {
  const parts = [object?.name, loop && `loop ${position(loop)} in ${loop.function}`];
  return parts.filter(Boolean).join(', ') || 'whole program';
}

const ratio = value => percent(value, 1);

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
    y: {title: 'Miss ratio', ticks: decimalTicks(highest), format: ratio},
    xs,
    series,
    end: ticks[ticks.length - 1],
  });
}

export function reuseView() {
  if (!rows('reuse').length) {
    const answers = 'It gives the miss ratio at every cache size from one run.';
    return {element: card('Cache sizes', analysisOff('reuse', answers))};
  }
  const levels = rows('caches').filter(cache => cache.level !== 'I1');
  const find = (loop, object) => curves().find(it => it.loop === loop && it.object === object);
  const link = ({loop, object}) => href('reuse', {loop: loop?.id ?? 0, object: object?.id ?? 0});
  const columns = [
    {title: 'Accesses of', value: nameOf, wide: true},
    numberColumn('Accesses', 'accesses', {sorted: true}),
    ...levels.map(({level, size}) => {
      return {title: `At ${level}'s size`, value: curve => missRatio(curve, size), format: ratio};
    }),
  ];
  const list = new Table(curves(), columns, {link, filter: 'Filter loops and objects', limit: 30});
  const picture = el('');
  const model = 'For a fully associative LRU cache. A real level misses more where lines conflict.';
  return {
    element: el('.stack.pinned', picture, el('section.card.list', list.element)),
    show({loop, object}) {
      const chosen = list.select(find(row('loops', loop), row('objects', object)));
      const shown = [...new Set([chosen, find()])].filter(Boolean);
      const subject = [
        chosen.object && [objectLink(chosen.object), '. '],
        chosen.loop && ['Loop ', loopLink(chosen.loop), '. '],
      ];
      fill(
          picture,
          card('Miss ratio against cache size', hint(subject, model), chart(shown, levels)));
    },
  };
}
