// This profile beside an earlier one, whose functions, loops and objects are paired as by
// `memprof diff`.

import {el} from 'dom.js';
import {count, percent, position} from 'format.js';
import {nameText} from 'names.js';
import {costsIn, embedded, fact, metrics, once, total} from 'profile.js';
import {href} from 'route.js';
import {table} from 'table.js';
import {card, estimateBadge, hint, missingParts} from 'widgets.js';

const comparison = once(() => JSON.parse(embedded('comparison') ?? 'null'));

const SUBJECTS = [
  {view: 'functions', title: 'Functions, by their own cost', prefix: '', key: 'id'},
  {view: 'loops', title: 'Loops, with all that they run', prefix: 'inclusive_', key: 'loop'},
  {view: 'objects', title: 'Objects', prefix: '', key: 'id'},
];

const signed = (change, text) =>
    change ? el(change > 0 ? 'span.worse' : 'span.better', (change > 0 ? '+' : '−') + text) : '0';

function relative({before, after, status}) {
  if (status || !before) return status;
  return signed(after - before, percent(Math.abs(after - before), before));
}

// For rows of {before, after}. The largest change comes first, whichever way it went.
function changeColumns(sorted) {
  const size = ({before, after}) => Math.abs(after - before);
  const cell = row => signed(row.after - row.before, count(size(row)));
  return [
    {title: 'Before', value: row => row.before, format: count},
    {title: 'After', value: row => row.after, format: count},
    {title: 'Change', value: size, format: count, cell, sorted},
    {title: 'Relative', value: row => row.after / (row.before || 1), format: count, cell: relative},
  ];
}

function subjectCard({view, title, prefix, key}, metric) {
  const cost = report => report ? metric.of(costsIn(report, prefix)) : 0;
  const changes = comparison()[view].map(({before, after}) => ({
                                           latest: after ?? before,
                                           before: cost(before),
                                           after: cost(after),
                                           status: (!before && 'added') || (!after && 'removed'),
                                         }));
  const name = ({latest}) => latest.name ?? `loop in ${latest.function}`;
  const cell = row => row.latest.id ?
      el('a', {href: href(view, {[key]: row.latest.id})}, nameText(name(row))) :
      nameText(name(row));
  const columns = [
    {title: 'Name', value: name, cell, wide: true},
    {title: 'Where', value: row => position(row.latest)},
    ...changeColumns(true),
  ];
  const changed = changes.filter(({before, after}) => before !== after);
  return card(
      [`${title}: ${metric.label}`, estimateBadge(view)],
      table(changed, columns, {limit: 10, empty: 'No change.'}));
}

function shellWord(text) {
  return /^[\w./+-]+$/.test(text) ? text : `'${text.replace(/'/g, '\'\\\'\'')}'`;
}

export function compareView(metric) {
  if (!comparison()) {
    const folder = shellWord(fact('folder') || 'FOLDER');
    const command = el('pre', `memprof html ${folder} --before EARLIER_FOLDER`);
    const advice = el('p', 'This page holds one profile. To compare it with an earlier one, run:');
    return {element: card('Before and after', advice, command)};
  }
  const {folder, differing, total: earlier, left_out: missing} = comparison();
  const shared = metrics.filter(({events}) => events.every(event => event in earlier));
  const totals =
      shared.map(({label, of}) => ({label, before: of(costsIn(earlier, '')), after: of(total)}));
  const summary = card(
      'Totals', hint(`Compared with “${folder}”. The other views show only the later run.`),
      differing &&
          el('p.worse', `The two runs have different ${differing}, which may explain a change.`),
      table(
          totals.filter(({before, after}) => before || after),
          [{title: 'Cost', value: row => row.label, wide: true}, ...changeColumns(false)],
          {limit: 5}));
  const subjects = shared.includes(metric) ?
      SUBJECTS.filter(({view}) => comparison()[view]).map(subject => subjectCard(subject, metric)) :
      card('', `The earlier run did not count ${metric.label}. Choose another cost.`);
  const notes = [
    missing && hint(`${count(missing)} smaller changes were left out; memprof diff has them all.`),
    !comparison().objects &&
        (missingParts({objects: 'objects'}) || hint('One of the runs has no objects to compare.')),
  ];
  return {element: el('.stack', summary, subjects, notes)};
}
