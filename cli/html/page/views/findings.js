// The first screen: totals, what to change, and the costliest lines.

import {excerpt} from 'code.js';
import {el} from 'dom.js';
import {bytes, compact, count, percent, position} from 'format.js';
import {costliestLines} from 'lines.js';
import {metricNamed, ran, rows, total} from 'profile.js';
import {href} from 'route.js';
import {placeColumn} from 'sections.js';
import {costColumns, table} from 'table.js';
import {footprintBytes} from 'views/run.js';
import {action, actions, analysisOff, card, facts, hint, placeLink, sourceHref} from 'widgets.js';

const tile = (label, value, detail) => el('.tile', el('span', label), el('b', value), hint(detail));

function totals() {
  const accesses = metricNamed('accesses').of(total);
  const counted = (name, detail) => {
    const metric = metricNamed(name);
    return metric && tile(metric.label, compact(metric.of(total)), detail(metric.of(total)));
  };
  const rate = misses => `${percent(misses, accesses)} of accesses`;
  const footprint = rows('footprints').find(row => row.thread < 0);
  return el(
      '.tiles', counted('Ir', count),
      counted('accesses', () => `${percent(metricNamed('Dw').of(total), accesses)} are writes`),
      ['D1m', 'D2m', 'DLm'].map(name => counted(name, rate)),
      footprint && tile('Footprint', bytes(footprintBytes(footprint)), 'data and code'));
}

function findingCard(finding, index) {
  const {place} = finding;
  const names = finding.object.split(/, */);
  const objects = rows('objects').filter(object => names.includes(object.name));
  const where = place && [placeLink(place), ` in ${place.within || place.function?.name}`];
  return el(
      'section.card.finding',
      el('h2', el('span.rank', String(index + 1)), finding.title, el('span.cost', finding.share)),
      el('.beside', facts([
           ['where', where],
           ['data', finding.data],
           ['why', finding.evidence],
           ['fix', finding.advice && el('strong', finding.advice)],
         ]),
         place && excerpt(place, 3, 2)),
      actions(
          place?.line && action(`Source ${position(place)}`, sourceHref(place)),
          objects.map(({id, name}) => action(`Object ${name}`, href('objects', {id})))));
}

function findings() {
  const all = [...rows('findings')].sort((a, b) => b.cost - a.cost);
  if (all.length) return all.map(findingCard);
  if (ran('causes')) return card('No findings', hint('No known problem costs enough to mention.'));
  return card('Findings', analysisOff('all', 'Findings name the data, the cause and the change.'));
}

function notesBanner() {
  const notes = rows('notes').length, unseen = rows('unseen_calls').length;
  const parts = [
    notes && `${count(notes)} ${notes === 1 ? 'note' : 'notes'} on this run`,
    unseen && `${count(unseen)} ${unseen === 1 ? 'function' : 'functions'} called but not seen`,
  ].filter(Boolean);
  return parts.length && hint(el('a', {href: href('run')}, parts.join('; ')));
}

export function findingsView(metric) {
  const columns = [
    placeColumn('Line', line => line),
    {title: 'Function', value: line => line.within, wide: true},
    ...costColumns(metric, line => line.costs),
  ];
  const empty = 'No line has this cost. Lines are known only for code compiled with -g.';
  const lines = table(costliestLines(metric), columns, {limit: 8, link: sourceHref, empty});
  return {
    element: el('.stack', totals(), findings(), card('Costliest lines', lines, notesBanner()))
  };
}
