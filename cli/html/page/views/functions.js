// Functions by their own and their inclusive costs, with callers and callees.

import {lineOfCode} from 'code.js';
import {el} from 'dom.js';
import {count, position} from 'format.js';
import {bySourceLine, linesCompiledInto, writtenIn} from 'lines.js';
import {nameText, shortName} from 'names.js';
import {reportedRows, row, rows} from 'profile.js';
import {href} from 'route.js';
import {nameColumn, namedPlaceColumn, numberColumn, section} from 'sections.js';
import {costColumns, Table, tableWithDetails} from 'table.js';
import {costliest, nodeKind, nodesOf} from 'tree.js';
import {action, actions, costList, facts, functionHref as link, namedCard, placeLink, sourceHref} from 'widgets.js';

function callSection(title, calls, otherEnd, metric) {
  const columns = [
    namedPlaceColumn('Function and call', call => otherEnd(call).name, call => call.place),
    numberColumn('Calls', 'count'),
    ...costColumns(metric, call => call.inclusive),
  ];
  return section(
      title, bySourceLine('calls', calls), columns, {link: call => link(otherEnd(call))});
}

function lineSection(lines, entry, metric) {
  const origin = ({place}) =>
      [placeLink(place),
       writtenIn(place) !== entry.name && `, inlined from ${shortName(writtenIn(place))}`,
  ];
  const cell = line =>
      [lineOfCode(line.place) || nameText(writtenIn(line.place)), el('small', origin(line))];
  const columns = [
    {title: 'Line', value: ({place}) => position(place), cell, wide: true},
    ...costColumns(metric, line => line.self),
  ];
  return section(
      'Costliest lines', lines, columns, {link: ({place}) => sourceHref(place), limit: 6});
}

function describe(entry, metric) {
  const calls = rows('calls').filter(call => call.place?.function && call.callee);
  const callers = calls.filter(call => call.callee === entry);
  const callees = calls.filter(call => call.place.function === entry);
  const nodes = nodesOf('function', entry).filter(it => nodeKind(it) === 'function');
  const node = nodes.length && costliest(nodes, metric);
  const lines = linesCompiledInto(entry, metric), start = lines[0]?.place ?? entry;
  return namedCard(
      entry.name, facts([
        ['defined', placeLink(entry)], ['image', entry.image], ['calls', count(entry.report.calls)]
      ]),
      actions(
          start.line && action('Source', sourceHref(start)),
          node && action('In the tree', href('tree', {node: node.id}))),
      lineSection(lines, entry, metric), costList(entry.self, 'Own costs'),
      callSection('Callers', callers, call => call.place.function, metric),
      callSection('Callees', callees, call => call.callee, metric));
}

export function functionsView(metric) {
  const columns = [
    nameColumn('Function', entry => entry.name),
    {title: 'Calls', value: entry => entry.report.calls, format: count},
    ...costColumns(metric, entry => entry.self),
    {title: 'With callees', value: entry => metric.of(entry.inclusive), format: count},
  ];
  const list = new Table(reportedRows('functions'), columns, {link, filter: 'Filter functions'});
  return tableWithDetails(list, ({id}) => row('functions', id), entry => describe(entry, metric));
}
