// Globals, heap blocks and stack frames, with their fields and the causes of their misses.

import {bytes, count} from 'format.js';
import {bySourceLine, writtenIn} from 'lines.js';
import {dataMetric, ran, related, row, rows} from 'profile.js';
import {href} from 'route.js';
import {causeSection, namedPlaceColumn, numberColumn, objectColumn, placeColumn, section} from 'sections.js';
import {costColumns, Table, tableWithDetails} from 'table.js';
import {fieldSections} from 'views/layout.js';
import {sharingSection} from 'views/sharing.js';
import {action, actions, analysisOff, card, costList, estimateBadge, facts, hint, missingParts, objectLink, placeLink} from 'widgets.js';

// A profile of release 0.1.0 has only the largest block.
const liveBytes = object => object.peak || object.size;

function touchSection(object, metric) {
  const touches = bySourceLine('touches', related('touches', 'object', object));
  return section(
      'Accessed at', touches,
      [
        namedPlaceColumn('Function', touch => writtenIn(touch.place), touch => touch.place),
        touches.some(touch => touch.field) && {title: 'Field', value: touch => touch.field?.name},
        ...costColumns(metric, touch => touch.costs),
      ],
      {limit: 6, analysis: 'objects'});
}

function evictionSection(object) {
  return section(
      'Evicted by', bySourceLine('evictions', related('evictions', 'object', object)),
      [
        objectColumn('Object', eviction => eviction.by_object),
        placeColumn('At', eviction => eviction.by_place),
        placeColumn('Missed at', eviction => eviction.place),
        {title: 'Level', value: eviction => eviction.level},
        numberColumn('Capacity', 'capacity', {sorted: true}),
        numberColumn('Conflict', 'conflict'),
      ],
      {limit: 6, analysis: 'causes'});
}

const PARTS = {
  causes: 'why it misses',
  sharing: 'sharing between threads',
  reuse: 'misses by cache size'
};

function describe(object, metric) {
  const isHeap = object.kind === 'heap';
  const hasCurve = related('reuse', 'object', object).length;
  const [site] = related('heap', 'object', object);
  return card(
      object.name, facts([
        ['kind', object.kind],
        [isHeap ? 'allocated' : 'defined', placeLink(object)],
        ['part of', object.pool && objectLink(object.pool)],
        [
          object.blocks > 1 && isHeap ? 'most live' : 'size',
          liveBytes(object) && bytes(liveBytes(object))
        ],
        ['in', object.function],
        [
          'blocks',
          isHeap && object.blocks && `${count(object.blocks)} of up to ${bytes(object.size)}`
        ],
      ]),
      actions(
          hasCurve && action('Misses by cache size', href('reuse', {object: object.id})),
          site && action('Lifetimes and contexts', href('heap', {id: site.id}))),
      fieldSections(object, metric), touchSection(object, metric),
      causeSection(related('causes', 'object', object), placeColumn('Line', cause => cause.place)),
      evictionSection(object), sharingSection(object),
      costList(object.costs, ['Costs', estimateBadge('objects')]), missingParts(PARTS));
}

export function objectsView(chosen) {
  if (!ran('objects')) {
    const answers = 'It counts accesses and misses by variable, allocation and field.';
    return {element: card('Objects', analysisOff('objects,causes', answers))};
  }
  const metric = dataMetric(chosen);
  const columns = [
    namedPlaceColumn('Object', object => object.name, object => object),
    {title: 'Kind', value: object => object.kind},
    {title: 'Size', value: object => liveBytes(object) || undefined, format: bytes},
    ...costColumns(metric, object => object.costs),
  ];
  const link = ({id}) => href('objects', {id});
  const list = new Table(rows('objects'), columns, {link, filter: 'Filter objects'});
  if (estimateBadge('objects')) {
    list.element.prepend(hint(estimateBadge('objects'), ' These costs are from a sample.'));
  }
  return tableWithDetails(list, ({id}) => row('objects', id), object => describe(object, metric));
}
