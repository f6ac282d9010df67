// The tree of threads, functions, loops and regions, with inclusive costs.

import {position} from 'format.js';
import {addCosts, noCosts, once, related, rows} from 'profile.js';

const KINDS = ['thread', 'function', 'loop', 'region'];

export const nodeKind = node => KINDS[node.kind] ?? 'thread';

export function nodeName(node) {
  if (node.loop) return node.loop.line ? `loop ${position(node.loop)}` : 'loop';
  return node.name || node.function?.name || nodeKind(node);
}

// Gives every node `children` and `inclusive`, and returns a root above all threads.
export const root = once(() => {
  const top = {id: 0, name: 'whole program', self: noCosts(), inclusive: noCosts(), children: []};
  const nodes = rows('nodes');
  for (const node of nodes) {
    Object.assign(node, {parent: node.parent ?? top, children: [], inclusive: [...node.self]});
    node.parent.children.push(node);
  }
  for (const node of [...nodes].reverse()) addCosts(node.parent.inclusive, node.inclusive);
  return top;
});

// From the root down to the node itself.
export function pathTo(node) {
  const path = [];
  for (; node; node = node.parent) path.push(node);
  return path.reverse();
}

// The nodes of a function, a loop or a place, with their inclusive costs.
export function nodesOf(column, value) {
  root();
  return related('nodes', column, value);
}

export function costliest(nodes, metric) {
  return nodes.reduce((a, b) => metric.of(b.inclusive) > metric.of(a.inclusive) ? b : a);
}
