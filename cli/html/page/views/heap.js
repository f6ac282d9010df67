// The heap's allocation sites: their peaks, lifetimes and unused bytes, and who called them.

import {el} from 'dom.js';
import {bytes, compact, count, percent} from 'format.js';
import {writtenIn} from 'lines.js';
import {ran, related, row, rows} from 'profile.js';
import {href} from 'route.js';
import {namedPlaceColumn, numberColumn, section} from 'sections.js';
import {Table, tableWithDetails} from 'table.js';
import {nodeKind, pathTo} from 'tree.js';
import {action, actions, analysisOff, card, facts, hint, nodeLink, placeLink} from 'widgets.js';

const SHOWN_CALLS = 4;

const sum = key => rows('heap').reduce((total, site) => total + site[key], 0);
const bytesColumn = (title, key, options) => numberColumn(title, key, {format: bytes, ...options});
const lifetime = entry => entry.blocks ? entry.lifetimes / entry.blocks : undefined;
const lifetimeColumn = {
  title: 'Lifetime',
  value: lifetime,
  format: compact
};
const unreadColumn = {
  title: 'Never read',
  value: entry => entry.watched ? entry.never_read / entry.watched : undefined,
  format: share => percent(share, 1),
};

// Innermost first.
const callsTo = node =>
    pathTo(node).filter(step => nodeKind(step) === 'function' && step.place).reverse();

function contextSection(site) {
  const callers = ({node}) => callsTo(node).map(({place}) => writtenIn(place)).join(' ← ');
  const call = ({place}) => el('small', '← ', writtenIn(place), ' ', placeLink(place));
  const cell = ({node}) => node && [nodeLink(node), callsTo(node).slice(0, SHOWN_CALLS).map(call)];
  return section('Calling contexts', related('heap_contexts', 'object', site.object), [
    {title: 'Context', value: callers, cell, wide: true},
    bytesColumn('Allocated', 'allocated', {sorted: true}),
    numberColumn('Blocks', 'blocks'),
    bytesColumn('Peak', 'peak'),
    lifetimeColumn,
    unreadColumn,
  ]);
}

function describe(site) {
  const part = (key, whole) => `${bytes(site[key])}, ${percent(site[key], whole)}`;
  const never = key => site.watched && part(key, site.watched);
  return card(
      site.object.name, facts([
        ['allocated at', placeLink(site.object)],
        ['in', site.object.function],
        ['blocks', `${count(site.blocks)} of up to ${bytes(site.largest)}`],
        ['allocated', part('allocated', sum('allocated'))],
        ['own peak', bytes(site.peak)],
        ['at the heap\'s peak', part('at_peak', sum('at_peak'))],
        ['never freed', site.at_end && `${bytes(site.at_end)} in ${count(site.blocks_at_end)}`],
        ['mean lifetime', site.blocks && `${compact(lifetime(site))} instructions`],
        ['read', bytes(site.read)],
        ['written', bytes(site.written)],
        ['never read', never('never_read')],
        ['never written', never('never_written')],
        ['never used', never('never_used')],
      ]),
      actions(
          site.object.costs.some(Boolean) &&
          action('Accesses and misses', href('objects', {id: site.object.id}))),
      contextSection(site));
}

export function heapView() {
  if (!ran('heap')) {
    const answers = 'It shows each allocation site\'s peak, lifetimes and unused bytes.';
    return {element: card('Heap', analysisOff('heap', answers))};
  }
  const columns = [
    namedPlaceColumn('Site', site => site.object.name, site => site.object),
    bytesColumn('At peak', 'at_peak', {sorted: true}),
    bytesColumn('Allocated', 'allocated'),
    numberColumn('Blocks', 'blocks'),
    lifetimeColumn,
    unreadColumn,
  ];
  const link = ({id}) => href('heap', {id});
  const options = {link, filter: 'Filter sites', empty: 'Instrumented code allocated nothing.'};
  const list = new Table(rows('heap'), columns, options);
  list.element.prepend(hint(
      `The heap's peak was ${bytes(sum('at_peak'))}. In all, ${count(sum('blocks'))} blocks took `,
      `${bytes(sum('allocated'))}. Lifetimes are means, in instructions.`));
  return tableWithDetails(list, ({id}) => row('heap', id), describe);
}
