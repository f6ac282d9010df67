// A step chart whose cursor follows the pointer or the arrow keys.

import {el, fill, keys, svg} from 'dom.js';

// As wide as it will be shown, so that its text keeps its size.
const WIDTH = Math.max(560, Math.min(1200, innerWidth - 72));
const HEIGHT = 120 + WIDTH / 6, LEFT = 76, RIGHT = WIDTH - 28, TOP = 26, BOTTOM = HEIGHT - 50;

// Ticks from 0 to at least `max`, at 1, 2 or 5 times a power of ten.
export function decimalTicks(max) {
  const power = 10 ** Math.floor(Math.log10((max || 1) / 5));
  const step = power * [1, 2, 5, 10].find(factor => power * factor * 6 >= (max || 1));
  return Array.from({length: Math.ceil((max || 1) / step) + 1}, (_, index) => index * step);
}

// Powers of two that span `min` to `max`.
export function binaryTicks(min, max) {
  const low = Math.floor(Math.log2(min)), high = Math.max(low + 1, Math.ceil(Math.log2(max)));
  const step = Math.ceil((high - low) / 11);
  const length = Math.ceil((high - low) / step) + 1;
  return Array.from({length}, (_, index) => 2 ** (low + index * step));
}

function scale({ticks, log}, from, to) {
  const warp = log ? value => Math.log2(Math.max(value, ticks[0])) : value => value;
  const low = warp(ticks[0]), high = warp(ticks[ticks.length - 1]);
  return value => from + (to - from) * (warp(value) - low) / (high - low);
}

const text = (x, y, anchor, content) => svg('text', {x, y, 'text-anchor': anchor}, content);
const across = (style, y) => svg(`line.${style}`, {x1: LEFT, x2: RIGHT, y1: y, y2: y});
const down = (style, x) => svg(`line.${style}`, {x1: x, x2: x, y1: TOP, y2: BOTTOM});

function axes(x, y, toX, toY) {
  return [
    y.ticks.map(at => [across('grid', toY(at)), text(LEFT - 8, toY(at) + 4, 'end', y.format(at))]),
    x.ticks.map(at => text(toX(at), BOTTOM + 18, 'middle', x.format(at))),
    text((LEFT + RIGHT) / 2, HEIGHT - 6, 'middle', x.title),
    text(4, 12, 'start', y.title),
    x.marks?.map(({at, label}) => [down('mark', toX(at)), text(toX(at), TOP - 8, 'middle', label)]),
    y.marks?.map(
        ({at, label}) => [across('mark', toY(at)), text(RIGHT, toY(at) - 5, 'end', label)]),
  ];
}

// An axis is {title, ticks, format, log, marks: [{at, label}]}. Each series, {label, values}, has
// a value for each of `xs`, which holds until the next x, or for the last until `end`.
export function stepChart({x, y, xs, series, end}) {
  const toX = scale(x, LEFT, RIGHT), toY = scale(y, BOTTOM, TOP);
  const outlines = series.map(({values}) => {
    const steps = values.map((value, index) => `V${toY(value)} H${toX(xs[index + 1] ?? end)}`);
    return `M${toX(xs[0])},${toY(values[0])} ${steps.join(' ')}`;
  });
  const area = svg('path.area.series-0', {d: `${outlines[0]} V${BOTTOM} H${toX(xs[0])}`});
  const lines = outlines.map((d, number) => svg(`path.series-${number}`, {d}));

  const cursor = svg('g'), legend = el('figcaption', {'aria-live': 'polite'});
  let current = -1;
  function point(index) {
    current = Math.max(0, Math.min(xs.length - 1, index));
    const at = toX(xs[current]);
    const dot = ({values}, number) =>
        svg(`circle.series-${number}`, {cx: at, cy: toY(values[current]), r: 4});
    fill(cursor, down('cursor', at), series.map(dot));
    describe(current);
  }
  function describe(index) {
    const entry = ({label, values}, number) =>
        el(`span.key.series-${number}`, label, index >= 0 && el('b', y.format(values[index])));
    fill(legend, series.map(entry), index >= 0 && el('span', `at ${x.format(xs[index])}`));
  }
  function onpointermove(event) {
    const box = event.currentTarget.getBoundingClientRect();
    const pointer = (event.clientX - box.left) * WIDTH / box.width;
    const distances = xs.map(value => Math.abs(toX(value) - pointer));
    point(
        distances.reduce((best, distance, index) => distance < distances[best] ? index : best, 0));
  }
  describe(current);

  const onkeydown = keys({
    ArrowLeft: () => point(current - 1),
    ArrowRight: () => point(current + 1),
    Home: () => point(0),
    End: () => point(xs.length),
  });
  const picture = {viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: 'img', tabindex: 0, onpointermove};
  const label = `${y.title} against ${x.title.toLowerCase()}`;
  return el(
      'figure.chart', {onkeydown},
      svg('svg', {...picture, 'aria-label': label}, axes(x, y, toX, toY), area, lines.reverse(),
          cursor),
      legend);
}
