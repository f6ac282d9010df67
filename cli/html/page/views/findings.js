// The first screen: totals, what to change, and the costliest lines.

import {excerpt, lineOfCode} from 'code.js';
import {el} from 'dom.js';
import {bytes, compact, count, percent} from 'format.js';
import {costliestLines, sameLine, writtenIn} from 'lines.js';
import {nameText, shortName} from 'names.js';
import {dataMetric, fact, metricNamed, ran, rows, total, truncated} from 'profile.js';
import {href} from 'route.js';
import {objectColumn, placeColumn} from 'sections.js';
import {costColumns, table} from 'table.js';
import {footprintBytes} from 'views/run.js';
import {action, actions, analysisOff, card, estimateBadge, facts, hint, missingParts, placeLink, sampleBadge, sourceHref} from 'widgets.js';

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

// An older profile has only the names. Of several with one name, those that the line touched are
// meant.
function objectsOf(finding) {
  const items = rows('finding_items').filter(item => item.finding === finding && item.object);
  if (items.length) return items.map(item => item.object);
  const {object, place} = finding;
  const named = rows('objects').filter(({name}) => `, ${object},`.includes(` ${name},`));
  if (named.length < 2 || !place) return named;
  const touched = rows('touches').filter(touch => sameLine(touch.place, place));
  const meant = named.filter(it => touched.some(touch => touch.object === it));
  return named.filter(it => meant.includes(it) || !meant.some(({name}) => name === it.name));
}

// The misses before and after the fix, as two bars.
function gainOf({gain, level, before, after}) {
  const bar = (label, misses) =>
      el('.gain-bar', el('span', label),
         el('i', {style: `width: ${60 * misses / Math.max(before, after, 1)}%`}),
         el('span', `${compact(misses)} ${level} misses`));
  return gain && [gain, level && [bar('before', before), bar('after', after)]];
}

function findingCard(finding, index) {
  const {place} = finding, objects = objectsOf(finding);
  const where = place && [placeLink(place), ` in ${shortName(writtenIn(place))}`];
  return el(
      'section.card.finding', {id: `finding-${finding.id}`},
      el('h2', el('span.rank', String(index + 1)), finding.title,
         finding.estimated && sampleBadge(), el('span.cost', finding.share)),
      el('.beside', facts([
           ['where', where],
           ['data', finding.data],
           ['why', finding.evidence],
           ['fix', finding.advice && el('strong', finding.advice)],
           ['gain', gainOf(finding)],
         ]),
         place && excerpt(place, 3, 2)),
      actions(
          place?.line && action('Source', sourceHref(place)),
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
    truncated && 'memory ran out while reporting, so rows are missing',
    fact('measured_share') && `${fact('measured_share')} of the instructions measured`,
    fact('ended'),
    notes && `${count(notes)} ${notes === 1 ? 'note' : 'notes'} on this run`,
    unseen && `${count(unseen)} ${unseen === 1 ? 'function' : 'functions'} called but not seen`,
  ].filter(Boolean);
  return parts.length && hint(el('a', {href: href('run')}, parts.join(' · ')));
}

function objectsCard(metric) {
  const objects = rows('objects').filter(object => metric.of(object.costs));
  const columns = [
    objectColumn('Object', object => object),
    {title: 'Kind', value: object => object.kind},
    placeColumn('Where', object => object),
    ...costColumns(metric, object => object.costs),
  ];
  if (!objects.length) return missingParts({objects: 'the costliest objects'});
  return card(['Costliest objects', estimateBadge('objects')], table(objects, columns, {limit: 5}));
}

function linesCard(metric) {
  const columns = [
    placeColumn('Line', line => line),
    {
      title: 'Code',
      value: line => line.within,
      cell: line => lineOfCode(line) || nameText(line.within),
      wide: true
    },
    ...costColumns(metric, line => line.costs),
  ];
  const empty = 'No line has this cost. Lines are known only for code compiled with -g.';
  const lines = table(costliestLines(metric), columns, {limit: 8, link: sourceHref, empty});
  return card('Costliest lines', lines);
}

export function findingsView(metric) {
  return {
    element:
        el('.stack', totals(), findings(), linesCard(metric), objectsCard(dataMetric(metric)),
           notesBanner()),
    show: ({id}) => document.getElementById(`finding-${id}`)?.scrollIntoView({block: 'nearest'}),
  };
}
