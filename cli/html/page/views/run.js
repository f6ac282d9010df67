// How the run was made, and what it did not see.

import {el} from 'dom.js';
import {bytes, count} from 'format.js';
import {embedded, fact, leftOut, rows, total} from 'profile.js';
import {nameColumn, numberColumn} from 'sections.js';
import {costColumns, table} from 'table.js';
import {card, costList, facts, hint, missingParts} from 'widgets.js';

const CLASSES =
    ['load', 'store', 'load_store', 'code', 'load_code', 'store_code', 'load_store_code'];

export function footprintBytes(footprint) {
  return CLASSES.reduce((sum, name) => sum + footprint[name], 0) * footprint.chunk_size;
}

const ratio = value => value.toFixed(2);

// A note that begins in lower case has its count for a subject, as in "3 calls were not profiled".
function note({text, count: times}) {
  if (/^[a-z]/.test(text)) return el('li', times && `${count(times)} `, text);
  return el('li', text, times > 1 && ` (${count(times)} times)`);
}

function leftOutOfPage() {
  const columns = [
    {title: 'Table', value: ([name]) => name, wide: true},
    {title: 'Left out', value: ([, [missing]]) => missing, format: count, sorted: true},
    {title: 'Of', value: ([, [, all]]) => all, format: count},
  ];
  const why =
      'To stay small, this page holds the rows with the largest shares of any cost. Totals, ' +
      'and the costs of the functions, loops and nodes that it shows, are complete. For every row, use ';
  return card(
      'Left out of this page', hint(why, el('code', 'memprof report'), '.'),
      table(Object.entries(leftOut), columns, {limit: 8}));
}

function notSeen() {
  const columns = [
    {title: 'Calls whose accesses were not seen', value: call => call.callee, wide: true},
    numberColumn('Calls', 'count', {sorted: true}),
  ];
  const hasSpills = fact('spills') === 'on' && fact('view') !== 'source';
  return card(
      'What was not seen', el('ul', rows('notes').map(note)),
      hint(`Code built without memprof is not seen${hasSpills ? '' : ', nor are spills'}.`),
      rows('unseen_calls').length && table(rows('unseen_calls'), columns, {limit: 10}));
}

function caches() {
  const policy = cache => cache.policy + (cache.write_allocate ? '' : ', no write-allocate');
  return card('Simulated caches', table(rows('caches'), [
                {title: 'Level', value: cache => cache.level},
                numberColumn('Size', 'size', {format: bytes}),
                numberColumn('Ways', 'ways'),
                numberColumn('Line', 'line', {format: bytes}),
                {title: 'Policy', value: policy},
                {title: 'From', value: cache => cache.origin, wide: true},
              ]));
}

function footprints() {
  const used = CLASSES.filter(name => rows('footprints').some(footprint => footprint[name]));
  const column = name =>
      ({title: name.replaceAll('_', '+'), value: it => it[name] * it.chunk_size, format: bytes});
  return card(
      'Footprint',
      table(
          rows('footprints'),
          [
            {title: 'Thread', value: ({thread}) => thread < 0 ? 'all' : String(thread)},
            ...used.map(column),
            {title: 'Total', value: footprintBytes, format: bytes, sorted: true},
          ],
          {limit: 10}));
}

function ranks(metric) {
  const mean = metric.of(total) / rows('ranks').length;
  const columns = [
    {title: 'Process', value: rank => rank.name, wide: true},
    ...costColumns(metric, rank => rank.total),
    {title: 'Over mean', value: rank => mean && metric.of(rank.total) / mean, format: ratio},
  ];
  return card('Merged processes', table(rows('ranks'), columns, {limit: 16}));
}

function imbalance() {
  const columns = [
    nameColumn('Function', spread => spread.function),
    numberColumn('Least', 'min'),
    numberColumn('Most', 'max'),
    numberColumn('Most − mean', 'excess', {sorted: true}),
    numberColumn('Most / mean', 'over_mean', {format: ratio}),
  ];
  return card(
      'Imbalance', hint('Of each function’s own instructions in one process.'),
      table(JSON.parse(embedded('imbalance')), columns, {limit: 10}));
}

export function runView(metric) {
  const run = card('Run', facts(rows('facts').map(({name, value}) => [name, value])));
  const models = [
    rows('caches').length && caches(),
    rows('footprints').length && footprints(),
    missingParts({cache: 'the caches', footprint: 'the footprint'}),
  ];
  const merged = rows('ranks').length && [ranks(metric), imbalance()];
  const summary = card('Summary', el('pre.summary', embedded('summary')));
  const right = el('.stack', summary, run, card('Totals', costList(total)));
  const partial = Object.keys(leftOut).length && leftOutOfPage();
  return {element: el('.beside', el('.stack', partial, merged, notSeen(), models), right)};
}
