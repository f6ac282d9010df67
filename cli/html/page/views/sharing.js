// The cache lines of an object that threads contend for.

import {el} from 'dom.js';
import {plural} from 'format.js';
import {related} from 'profile.js';
import {numberColumn, objectColumn, placeColumn} from 'sections.js';
import {table} from 'table.js';
import {estimateBadge, hint, placeLink} from 'widgets.js';

const OPEN_GROUPS = 3;

function sharers(shared) {
  return table(
      related('sharers', 'shared', shared),
      [
        numberColumn('Thread', 'thread'),
        placeColumn('Line', sharer => sharer.place),
        objectColumn('Object', sharer => sharer.object),
        {title: 'Access', value: sharer => sharer.is_store ? 'store' : 'load'},
        {title: 'Bytes', value: sharer => sharer.bytes, wide: true},
        numberColumn('Count', 'accesses', {sorted: true}),
      ],
      {limit: 12});
}

function group(shared, index) {
  const summary =
      el('summary', el('b', plural(shared.transfers, 'transfer')),
         ` of ${plural(shared.lines, 'line')} with ${shared.kind} sharing`,
         shared.place && [', written at ', placeLink(shared.place)]);
  const details = el('details.shared', {open: index < OPEN_GROUPS ? '' : undefined}, summary);
  const complete = () => details.children.length > 1 || details.append(sharers(shared));
  details.addEventListener('toggle', complete);
  if (details.open) complete();
  return details;
}

// A group goes by its busiest writer's object, but concerns every object in its line.
export function sharingSection(object) {
  const joined = related('sharers', 'object', object).map(sharer => sharer.shared);
  const groups = [...new Set([...related('sharing', 'object', object), ...joined])].filter(Boolean);
  groups.sort((a, b) => b.transfers - a.transfers);
  return groups.length && [
    el('h3', 'Shared between threads', estimateBadge('sharing')),
    hint('Lines are grouped by their busiest writer. Each table is of a group’s worst line.'),
    groups.map(group),
  ];
}
