// The tree as a flame graph, root on top. A box is as wide as its inclusive cost; those too narrow
// to see are not drawn until a zoom widens them.

import {el, fill, keys} from 'dom.js';
import {count, percent} from 'format.js';
import {nameText} from 'names.js';
import {row, rows} from 'profile.js';
import {go, parameter, remember} from 'route.js';
import {nodeKind, nodeName, pathTo, root} from 'tree.js';
import {describeNode} from 'views/node.js';
import {hint} from 'widgets.js';

const ROW_HEIGHT = 24;
const NARROWEST = 0.002;  // of the graph's width

class FlameGraph {
  constructor(metric, details) {
    Object.assign(this, {metric, details});
    const onkeydown = keys({
      ArrowUp: () => this.select(this.selected.parent),
      ArrowDown: () => this.select(this.childrenOf(this.selected)[0]),
      ArrowLeft: () => this.selectSibling(-1),
      ArrowRight: () => this.selectSibling(1),
      Enter: () => this.zoom(this.selected),
      Escape: () => this.zoom(root()),
    });
    this.element = el('.flame', {tabindex: 0, 'aria-label': 'Flame graph', onkeydown});
  }

  cost(node) {
    return this.metric.of(node.inclusive);
  }

  childrenOf(node) {
    return [...node.children].sort((a, b) => this.cost(b) - this.cost(a));
  }

  matches(node) {
    return this.needle !== '' && nodeName(node).toLowerCase().includes(this.needle);
  }

  box(node, depth, left, width) {
    const cost = this.cost(node), name = nodeName(node) + (node.recursive ? ' ↻' : '');
    const box = el('.box', {
      title: `${name}\n${count(cost)} ${this.metric.label}, ${percent(cost, this.cost(root()))}`,
      style: `top: ${depth * ROW_HEIGHT}px; left: ${100 * left}%; width: ${100 * width}%`,
      'data-kind': this.matches(node) ? 'match' : nodeKind(node),
      onclick: () => this.select(node),
      ondblclick: () => this.zoom(node),
    });
    return fill(box, width > 0.03 && el('span', nameText(name)));
  }

  draw() {
    this.boxes = new Map();
    const path = pathTo(this.top), whole = this.cost(this.top);
    path.forEach((node, depth) => this.boxes.set(node, this.box(node, depth, 0, 1)));
    path.slice(0, -1).forEach(node => this.boxes.get(node).classList.add('above'));
    const pending = [{node: this.top, depth: path.length, left: 0}];
    for (const {node, depth, left} of pending) {
      let next = left;
      for (const child of this.childrenOf(node)) {
        const width = whole && this.cost(child) / whole;
        if (width < NARROWEST) break;
        this.boxes.set(child, this.box(child, depth, next, width));
        pending.push({node: child, depth: depth + 1, left: next});
        next += width;
      }
    }
    fill(this.element, [...this.boxes.values()]);
  }

  zoom(node) {
    go('tree', {node: node.id, zoom: node.id});
  }

  select(node) {
    if (!node) return;
    // Zoom as little as makes the node visible.
    const path = pathTo(node), widens = above => this.cost(node) >= NARROWEST * this.cost(above);
    if (!this.boxes.has(node)) {
      this.top = path.find(above => this.cost(above) && widens(above)) ?? node;
      this.draw();
    }
    this.boxes.get(this.selected)?.removeAttribute('aria-current');
    this.selected = node;
    this.boxes.get(node).setAttribute('aria-current', true);
    this.boxes.get(node).scrollIntoView({block: 'nearest'});
    fill(this.details, describeNode(node, this.metric));
    remember({node: node.id, zoom: this.top.id});
  }

  selectSibling(by) {
    const siblings = this.selected.parent ? this.childrenOf(this.selected.parent) : [];
    this.select(siblings[siblings.indexOf(this.selected) + by]);
  }

  show(top, selected) {
    this.top = top;
    this.draw();
    this.select(selected);
  }
}

export function treeView(metric) {
  const details = el('aside.details'), graph = new FlameGraph(metric, details);
  const search = text => graph.needle = text.trim().toLowerCase();
  const value = parameter('filter') ?? '';
  search(value);
  const oninput = event => {
    search(event.target.value);
    remember({filter: event.target.value});
    graph.show(graph.top, graph.selected);
  };
  const onkeydown = event => {
    if (event.key !== 'Enter') return;
    const found = rows('nodes').filter(node => graph.matches(node));
    found.sort((a, b) => graph.cost(b) - graph.cost(a));
    graph.select(found[(found.indexOf(graph.selected) + 1) % found.length]);
  };
  const label = 'Find a function or loop';
  const toolbar =
      el('.toolbar',
         el('input',
            {type: 'search', placeholder: label, 'aria-label': label, value, oninput, onkeydown}),
         el('button.button', {onclick: () => graph.zoom(graph.selected)}, 'Zoom in',
            el('kbd', 'Enter')),
         el('button.button', {onclick: () => graph.zoom(root())}, 'Show all', el('kbd', 'Esc')));
  const legend = hint(
      ['function', 'loop', 'region'].map(kind => el('span.key', {'data-kind': kind}, kind)),
      '↻ has recursive calls folded into it');
  return {
    element: el('.split', el('section.card.list', toolbar, graph.element, legend), details),
    show({node, zoom}) {
      const whole = root();
      graph.show(row('nodes', zoom) ?? whole, row('nodes', node) ?? whole);
      if (!document.activeElement.matches('select')) graph.element.focus();
    },
  };
}
