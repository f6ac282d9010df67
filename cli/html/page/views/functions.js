// Functions by their own and their inclusive costs, with callers and callees.

import {count} from 'format.js';
import {bySourceLine} from 'lines.js';
import {reportedRows, row, rows} from 'profile.js';
import {href} from 'route.js';
import {namedPlaceColumn, numberColumn, section} from 'sections.js';
import {costColumns, Table, tableWithDetails} from 'table.js';
import {costliest, nodeKind, nodesOf} from 'tree.js';
import {action, actions, card, costList, facts, placeLink, sourceHref} from 'widgets.js';

const link = ({id}) => href('functions', {id});

function callSection(title, calls, otherEnd, metric) {
  const columns = [
    namedPlaceColumn('Function and call', call => otherEnd(call).name, call => call.place),
    numberColumn('Calls', 'count'),
    ...costColumns(metric, call => call.inclusive),
  ];
  return section(
      title, bySourceLine('calls', calls), columns, {link: call => link(otherEnd(call))});
}

function describe(entry, metric) {
  const calls = rows('calls').filter(call => call.place?.function && call.callee);
  const callers = calls.filter(call => call.callee === entry);
  const callees = calls.filter(call => call.place.function === entry);
  const nodes = nodesOf('function', entry).filter(it => nodeKind(it) === 'function');
  const node = nodes.length && costliest(nodes, metric);
  return card(
      entry.name, facts([
        ['defined', placeLink(entry)], ['image', entry.image], ['calls', count(entry.report.calls)]
      ]),
      actions(
          entry.line && action('Source', sourceHref(entry)),
          node && action('In the tree', href('tree', {node: node.id}))),
      costList(entry.self, 'Own costs'),
      callSection('Callers', callers, call => call.place.function, metric),
      callSection('Callees', callees, call => call.callee, metric));
}

export function functionsView(metric) {
  const columns = [
    {title: 'Function', value: entry => entry.name, wide: true},
    {title: 'Calls', value: entry => entry.report.calls, format: count},
    ...costColumns(metric, entry => entry.self),
    {title: 'With callees', value: entry => metric.of(entry.inclusive), format: count},
  ];
  const list = new Table(reportedRows('functions'), columns, {link, filter: 'Filter functions'});
  return tableWithDetails(list, ({id}) => row('functions', id), entry => describe(entry, metric));
}
