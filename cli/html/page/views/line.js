// All that the profile knows about one source line.

import {position} from 'format.js';
import {bySourceLine, costsByFile, functionsHolding, sameLine} from 'lines.js';
import {nameText, shortName} from 'names.js';
import {leftOut, rows} from 'profile.js';
import {href} from 'route.js';
import {causeSection, dependenceSection, nameColumn, numberColumn, objectColumn, patternSection, section} from 'sections.js';
import {costColumns} from 'table.js';
import {costliest, nodesOf} from 'tree.js';
import {action, actions, card, costList, functionHref, hint, missingParts, placeLink} from 'widgets.js';

function callSection(calls, metric) {
  const cell = ({callee}) => placeLink(callee, nameText(callee.name));
  return section('Calls', bySourceLine('calls', calls), [
    {title: 'Callee', value: call => call.callee.name, cell, wide: true},
    numberColumn('Calls', 'count'),
    ...costColumns(metric, call => call.inclusive),
  ]);
}

function functionSection(place, metric) {
  const columns = [
    nameColumn('Function', ({entry}) => entry.name),
    ...costColumns(metric, ({costs}) => costs),
  ];
  const link = ({entry}) => functionHref(entry);
  return section('Compiled into', functionsHolding(place), columns, {link, limit: 5});
}

const NO_COSTS =
    leftOut.lines ? 'No costs on this line, or too few for this page.' : 'No costs on this line.';
const PARTS = {
  causes: 'why it misses',
  patterns: 'access patterns',
  deps: 'dependences'
};

export function describeLine(place, metric) {
  const here = name => rows(name).filter(row => sameLine(row.place, place));
  const line = costsByFile().get(place.file)?.lines.get(place.line);
  const loops = rows('loops').filter(loop => sameLine(loop, place));
  const deps = rows('deps').filter(dep => sameLine(dep.source, place) || sameLine(dep.sink, place));
  const nodes =
      rows('places').filter(it => sameLine(it, place)).flatMap(it => nodesOf('place', it));
  return card(
      position(place),
      line ? [hint(`in ${shortName(line.within)}`), costList(line.costs)] : hint(NO_COSTS),
      actions(
          loops.map(loop => action('Loop', href('loops', {loop: loop.id}))),
          nodes.length && action('In the tree', href('tree', {node: costliest(nodes, metric).id}))),
      functionSection(place, metric),
      callSection(here('calls').filter(call => call.callee), metric),
      causeSection(here('causes'), objectColumn('Object', cause => cause.object)),
      patternSection(here('patterns')), dependenceSection('Dependences', deps),
      line && missingParts(PARTS));
}
