// The page's frame: navigation, the choice of cost and of theme, and the view that the address
// names.
//
// A view is a function from the chosen metric to {element, show}. `show(parameters)`, if there is
// one, is called again whenever the address changes within the view.

import {el, fill, keys} from 'dom.js';
import {defaultMetric, fact, leftOut, metricNamed, metrics} from 'profile.js';
import {arrive, go, href, parameter, remember} from 'route.js';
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
const prefersDark = matchMedia('(prefers-color-scheme: dark)');
const costMenu = el('select', {id: 'metric'}, metrics.map(({label}) => el('option', label)));
let current = {};

// Gives the keyboard to the part of the view that its arrow keys move through.
function focusView() {
  const target = content.querySelector('.listing, .flame, .list tr[tabindex="0"]') ?? content;
  target.focus({preventScroll: true});
}

function applyTheme() {
  const isDark = parameter('theme') ? parameter('theme') === 'dark' : prefersDark.matches;
  document.documentElement.dataset.theme = isDark ? 'dark' : 'light';
}

function switchTheme() {
  remember({theme: document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark'});
  applyTheme();
}

function show() {
  const {view: name, parameters, isRearranged} = arrive();
  const view = VIEWS.find(candidate => candidate.name === name) ?? VIEWS[0];
  const metric = metricNamed(parameters.cost) ?? defaultMetric;
  const isNew = current.view !== view || isRearranged;
  applyTheme();
  if (isNew || current.metric !== metric) {
    current = {view, metric, ...view.create(metric)};
    fill(content, current.element).scrollTop = 0;
    content.dataset.view = view.name;
    costMenu.selectedIndex = metrics.indexOf(metric);
    links.forEach((link, index) => link.setAttribute('aria-current', VIEWS[index] === view));
    document.title = `${view.title} · ${fact('command')} · memprof`;
  }
  current.show?.(parameters);
  if (isNew || document.activeElement === document.body) focusView();
}

const partial =
    Object.keys(leftOut).length && el('a.badge', {href: href('run')}, 'cheaper rows left out');
fill(
    document.getElementById('page'),
    el('header', el('h1', 'memprof'), el('code', {title: fact('command')}, fact('command')),
       partial, fact('view') && el('span.badge', `${fact('view')} view`),
       el('label', 'Cost', costMenu), el('button.button', {onclick: switchTheme}, 'Light / dark')),
    el('nav', {'aria-label': 'Views'}, links), content);

// Goes on to the view's next table whose rows lead somewhere.
function focusNextTable() {
  const entrances = [...content.querySelectorAll('tr[tabindex="0"]')];
  const here = entrances.findIndex(row => row.parentNode.contains(document.activeElement));
  entrances[(here + 1) % entrances.length]?.focus();
}

const shortcuts = keys({
  ...Object.fromEntries(VIEWS.map(({key, name}) => [key, () => go(name)])),
  '/': () => content.querySelector('input')?.focus(),
  'c': () => costMenu.focus(),
  't': switchTheme,
  'j': focusNextTable,
});

// A menu or a box takes every key for itself, so this is the way out of it.
function leaveControl(event) {
  const leaves = event.key === 'Escape' || (event.key === 'Enter' && event.target === costMenu);
  if (!leaves || !event.target.matches('input, select')) return;
  event.preventDefault();
  focusView();
}

costMenu.addEventListener('change', () => {
  remember({cost: metrics[costMenu.selectedIndex].name});
  show();
});
prefersDark.addEventListener('change', applyTheme);
addEventListener('hashchange', show);
addEventListener('keydown', shortcuts);
addEventListener('keydown', leaveControl);
show();
