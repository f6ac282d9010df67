// All that the profile knows about one node of the tree.

import {bytes, count, mean, range} from 'format.js';
import {related} from 'profile.js';
import {href} from 'route.js';
import {dependenceTable, nameColumn, numberColumn, section} from 'sections.js';
import {costColumns} from 'table.js';
import {nodeKind, nodeName} from 'tree.js';
import {action, actions, costList, facts, missingParts, namedCard, nodeLink, placeLink} from 'widgets.js';

function trips(node) {
  const average = node.iterations / node.entries, [seen] = related('trips', 'node', node);
  return seen ? range(seen.min, average, seen.max) : `mean ${mean(average)}`;
}

function workingSets(node) {
  const labels = {either: 'working set', read: '… read', written: '… written'};
  const sets = related('working_sets', 'node', node.parent ? node : undefined);
  return Object.entries(labels).map(([access, label]) => {
    const set = sets.find(candidate => candidate.access === access);
    return [label, set && range(set.min, set.total / set.entries, set.max, bytes)];
  });
}

const SCOPES = {
  iteration: 'no loop',
  loop: 'iterations'
};

function dependences(node) {
  const deps = new Set(['source', 'sink'].flatMap(key => related('node_deps', key, node)));
  return dependenceTable('Dependences', [...deps], nodeLink, ({scope}) => SCOPES[scope] ?? scope);
}

export function describeNode(node, metric) {
  const [cycles] = related('cycles', 'node', node);
  const isFunction = nodeKind(node) === 'function';
  const children = section(
      'Children', node.children,
      [
        nameColumn('Name', nodeName),
        numberColumn('Entries', 'entries'),
        ...costColumns(metric, child => child.inclusive),
      ],
      {link: child => href('tree', {node: child.id})});
  return namedCard(
      nodeName(node), facts([
        [isFunction ? 'called at' : 'at', node.place && placeLink(node.place)],
        ['entries', node.entries && count(node.entries)],
        ['trips', node.loop && node.entries && trips(node)],
        ...workingSets(node),
        ['cycles', cycles && `${count(cycles.inclusive)}, the profiler's own included`],
        [`own cost`, `${count(metric.of(node.self))} ${metric.label}`],
      ]),
      actions(
          node.loop && action('Loop', href('loops', {loop: node.loop.id})),
          isFunction && action('Function', href('functions', {id: node.function?.id}))),
      children, costList(node.inclusive, 'Costs, children included'), dependences(node),
      missingParts({workingset: 'its working set', deps: 'dependences'}));
}
