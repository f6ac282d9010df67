// The page's frame: navigation, the choice of cost and of theme, and the view that the address
// names.
//
// A view is a function from the chosen metric to {element, show}. `show(parameters)`, if there is
// one, is called again whenever the address changes within the view.

import {el, fill, keys} from 'dom.js';
import {defaultMetric, fact, metrics} from 'profile.js';
import {currentRoute, go, href} from 'route.js';
import {compareView} from 'views/compare.js';
import {findingsView} from 'views/findings.js';
import {functionsView} from 'views/functions.js';
import {heapView} from 'views/heap.js';
import {loopsView} from 'views/loops.js';
import {objectsView} from 'views/objects.js';
import {reuseView} from 'views/reuse.js';
import {runView} from 'views/run.js';
import {sourceView} from 'views/source.js';
import {timelineView} from 'views/timeline.js';
import {treeView} from 'views/tree.js';

const VIEWS = [
  {name: 'findings', title: 'Findings', create: findingsView},
  {name: 'source', title: 'Source', create: sourceView},
  {name: 'functions', title: 'Functions', create: functionsView},
  {name: 'tree', title: 'Tree', create: treeView},
  {name: 'loops', title: 'Loops', create: loopsView},
  {name: 'objects', title: 'Objects', create: objectsView},
  {name: 'reuse', title: 'Cache sizes', create: reuseView},
  {name: 'timeline', title: 'Working set', create: timelineView},
  {name: 'compare', title: 'Before and after', create: compareView},
  {name: 'run', title: 'Run and notes', create: runView},
  {name: 'heap', title: 'Heap', create: heapView, key: 'h'},
].map((view, index) => ({key: String((index + 1) % 10), ...view}));

const content = el('main', {tabindex: -1});
const links = VIEWS.map(({name, title, key}) => {
  return el('a', {href: href(name), 'aria-keyshortcuts': key, title: `Key ${key}`}, title);
});
let metric = defaultMetric;
let current = {};

function show() {
  const {view: name, parameters} = currentRoute();
  const view = VIEWS.find(candidate => candidate.name === name) ?? VIEWS[0];
  if (current.view !== view || current.metric !== metric) {
    const arrived = current.view !== view;
    current = {view, metric, ...view.create(metric)};
    fill(content, current.element).scrollTop = 0;
    content.dataset.view = view.name;
    if (arrived) content.focus();
    links.forEach((link, index) => link.setAttribute('aria-current', VIEWS[index] === view));
    document.title = `${view.title} · ${fact('command')} · memprof`;
  }
  current.show?.(parameters);
}

function metricChoice() {
  const onchange = event => {
    metric = metrics[event.target.selectedIndex];
    show();
  };
  const select = el('select', {id: 'metric', onchange}, metrics.map(m => el('option', m.label)));
  select.selectedIndex = metrics.indexOf(metric);
  return el('label', 'Cost', select);
}

function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
}

function switchTheme() {
  setTheme(document.documentElement.dataset.theme !== 'dark');
}

const prefersDark = matchMedia('(prefers-color-scheme: dark)');
setTheme(prefersDark.matches);
prefersDark.addEventListener('change', event => setTheme(event.matches));

fill(
    document.getElementById('page'),
    el('header', el('h1', 'memprof'), el('code', {title: fact('command')}, fact('command')),
       fact('view') && el('span.badge', `${fact('view')} view`), metricChoice(),
       el('button.button', {onclick: switchTheme}, 'Light / dark')),
    el('nav', {'aria-label': 'Views'}, links), content);

const shortcuts = keys({
  ...Object.fromEntries(VIEWS.map(({key, name}) => [key, () => go(name)])),
  '/': () => content.querySelector('input')?.focus(),
  'c': () => document.getElementById('metric').focus(),
  't': switchTheme,
});

addEventListener('hashchange', show);
addEventListener('keydown', shortcuts);
show();
