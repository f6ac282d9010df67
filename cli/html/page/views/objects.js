// Globals, heap blocks and stack frames, with their fields and the causes of their misses.

import {el} from 'dom.js';
import {bytes, count} from 'format.js';
import {bySourceLine, writtenIn} from 'lines.js';
import {dataMetric, ran, related, row, rows} from 'profile.js';
import {href} from 'route.js';
import {causeSection, namedPlaceColumn, numberColumn, objectColumn, placeColumn, section} from 'sections.js';
import {costColumns, Table, tableWithDetails} from 'table.js';
import {action, actions, analysisOff, card, costList, facts, placeLink} from 'widgets.js';

// A profile of release 0.1.0 has only the largest block.
const liveBytes = object => object.peak || object.size;

// The type's bytes from left to right, each field shaded by its cost. Gaps are padding.
function layout(fields, metric) {
  const size = fields[0].type_size;
  const most = Math.max(1, ...fields.map(field => metric.of(field.costs)));
  const box = field => {
    const place = `left: ${100 * field.offset / size}%; width: ${100 * field.size / size}%`;
    const style = `${place}; --heat: ${metric.of(field.costs) / most}`;
    return el(
        '', {style, title: `${field.name}, ${bytes(field.size)} at ${field.offset}`}, field.name);
  };
  return el('.layout', {role: 'img', 'aria-label': `Layout of ${fields[0].type}`}, fields.map(box));
}

function fieldSections(object, metric) {
  const all = related('fields', 'object', object);
  return [...new Set(all.map(field => field.type))].map(type => {
    const fields = all.filter(field => field.type === type);
    const [title, list] = section(`Fields of ${type}, ${bytes(fields[0].type_size)}`, fields, [
      {title: 'Field', value: field => field.name, wide: true},
      numberColumn('Offset', 'offset'),
      numberColumn('Size', 'size'),
      ...costColumns(metric, field => field.costs),
    ]);
    return [title, layout(fields, metric), list];
  });
}

function touchSection(object, metric) {
  const touches = bySourceLine('touches', related('touches', 'object', object));
  return section(
      'Accessed at', touches,
      [
        namedPlaceColumn('Function', touch => writtenIn(touch.place), touch => touch.place),
        touches.some(touch => touch.field) && {title: 'Field', value: touch => touch.field?.name},
        ...costColumns(metric, touch => touch.costs),
      ],
      {limit: 6});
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
      {limit: 6});
}

function sharingSections(object) {
  const worst = related('sharing', 'object', object).sort((a, b) => b.transfers - a.transfers);
  return worst.slice(0, 3).map(shared => {
    const title = `Cache lines with ${shared.kind} sharing: ${count(shared.lines)}. The worst:`;
    return section(title, related('sharers', 'shared', shared), [
      numberColumn('Thread', 'thread'),
      placeColumn('Line', sharer => sharer.place),
      {title: 'Access', value: sharer => sharer.is_store ? 'store' : 'load'},
      {title: 'Bytes', value: sharer => sharer.bytes, wide: true},
      numberColumn('Count', 'accesses', {sorted: true}),
    ]);
  });
}

function describe(object, metric) {
  const isHeap = object.kind === 'heap';
  const hasCurve = related('reuse', 'object', object).length;
  const [site] = related('heap', 'object', object);
  return card(
      object.name, facts([
        ['kind', object.kind],
        [isHeap ? 'allocated' : 'defined', placeLink(object)],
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
      evictionSection(object), sharingSections(object), costList(object.costs, 'Costs'));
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
  return tableWithDetails(list, ({id}) => row('objects', id), object => describe(object, metric));
}
