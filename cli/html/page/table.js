// A table that sorts, filters, and builds only the rows that it shows.
//
// A column is {title, value, format, cell, wide}: `value(row)` sorts and filters, and is shown
// unless `cell(row)` is given; a column with a `format` holds numbers; `wide` ones share the room
// that is left.

import {el, fill, keys} from 'dom.js';
import {count} from 'format.js';
import {total} from 'profile.js';
import {parameter, remember} from 'route.js';
import {hint, shareBar} from 'widgets.js';

// A metric's value in `costsOf(row)`, and its share of the run.
export function costColumns(metric, costsOf, title = metric.label) {
  const value = row => metric.of(costsOf(row));
  return [
    {title, value, format: count, sorted: true},
    {title: 'Share', value, format: count, cell: row => shareBar(value(row), metric.of(total))},
  ];
}

function cell(column, row) {
  const value = column.value(row);
  const shown = () => column.format && value !== undefined ? column.format(value) : value;
  const content = column.cell ? column.cell(row) : shown();
  if (column.format) return el('td.number', content);
  return column.wide ? el('td.wide', {title: value}, content) : el('td', content);
}

function compare({value, format}) {
  const key = row => value(row) ?? (format ? -Infinity : '');
  return (a, b) => (key(a) > key(b)) - (key(a) < key(b));
}

export class Table {
  // With `link(row)`, the whole row leads there. Rows that are `marked` stand out, and come first.
  // A view's one table with a `filter` keeps that and its order in the address.
  constructor(rows, columns, {link, marked, filter, limit = 50, empty = 'None.'} = {}) {
    Object.assign(this, {rows, link, marked, filter, limit, empty, needle: ''});
    this.columns = columns.filter(Boolean);
    const order = filter && Number(parameter('sort'));  // a column from 1, negative if descending
    this.sorted = this.columns[Math.abs(order) - 1] ?? this.columns.find(column => column.sorted);
    this.descending = !(order > 0);
    this.headers = this.columns.map(column => this.header(column));
    this.body = el('tbody', {
      onkeydown: keys({ArrowDown: () => this.step(1), ArrowUp: () => this.step(-1)}),
    });
    this.footer = el('.more');
    const table = el('table', el('thead', el('tr', this.headers)), this.body);
    this.element =
        el('.table', filter && this.filterBox(filter), el('.scroll', table), this.footer);
    this.update();
  }

  header(column) {
    const onclick = () => {
      this.descending = this.sorted === column ? !this.descending : Boolean(column.format);
      this.sorted = column;
      const number = this.columns.indexOf(column) + 1;
      if (this.filter) remember({sort: String(this.descending ? -number : number)});
      this.update();
    };
    return el(column.format ? 'th.number' : 'th', el('button', {onclick}, column.title));
  }

  filterBox(label) {
    const read = () => this.needle = box.value.trim().toLowerCase();
    const oninput = () => {
      read();
      remember({filter: box.value});
      this.update();
    };
    const onkeydown = event => {
      if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
      event.preventDefault();
      this.body.rows[0]?.focus();
    };
    const labels = {placeholder: label, 'aria-label': label};
    const box =
        el('input', {type: 'search', ...labels, value: parameter('filter'), oninput, onkeydown});
    read();
    return box;
  }

  update() {
    const texts = this.columns.filter(column => !column.format);
    const matches = row =>
        texts.some(column => column.value(row)?.toLowerCase().includes(this.needle));
    this.matching = this.needle ? this.rows.filter(matches) : [...this.rows];
    if (this.sorted) {
      const ascending = compare(this.sorted);
      this.matching.sort(this.descending ? (a, b) => ascending(b, a) : ascending);
    }
    if (this.marked) this.matching.sort((a, b) => this.marked(b) - this.marked(a));
    const order = this.descending ? 'descending' : 'ascending';
    this.headers.forEach((header, index) => {
      header.setAttribute('aria-sort', this.columns[index] === this.sorted ? order : 'none');
    });
    this.draw();
  }

  draw() {
    this.shown = this.matching.slice(0, this.limit);
    // A row that a link chose is shown even if it lies beyond the limit.
    if (this.matching.indexOf(this.selected) >= this.limit) this.shown.push(this.selected);
    fill(this.body, this.shown.map(row => this.line(row)));
    const hidden = this.matching.length - this.shown.length;
    const onclick = () => {
      this.limit *= 4;
      this.draw();
    };
    fill(
        this.footer, hidden && el('button.button', {onclick}, `Show more (${count(hidden)} left)`),
        !this.shown.length && hint(this.needle ? 'Nothing matches.' : this.empty));
  }

  line(row) {
    const cells = this.columns.map(column => cell(column, row));
    if (!this.link) return el(this.marked?.(row) ? 'tr.marked' : 'tr', cells);
    const follow = () => location.assign(this.link(row));
    const onclick = event => event.target.closest('a') || follow();
    const onkeydown = event => event.key === 'Enter' && onclick(event);
    const tabindex = row === (this.shown.includes(this.selected) ? this.selected : this.shown[0]);
    return el(
        'tr.linked',
        {onclick, onkeydown, tabindex: tabindex ? 0 : -1, 'aria-current': row === this.selected},
        cells);
  }

  step(by) {
    this.body.rows[document.activeElement.closest('tr').sectionRowIndex + by]?.focus();
  }

  // Without a row, selects the first. Returns the selection.
  select(row = this.matching[0]) {
    const focused = this.body.contains(document.activeElement);
    this.selected = row;
    this.draw();
    const line = this.body.rows[this.shown.indexOf(row)];
    if (focused) line?.focus();
    line?.scrollIntoView({block: 'nearest'});
    return row;
  }
}

export const table = (...parameters) => new Table(...parameters).element;

// A view of a table beside the details of the row that `find(parameters)` returns. `key` is the
// parameter that holds its id.
export function tableWithDetails(list, find, describe, key = 'id') {
  const details = el('aside.details');
  return {
    element: el('.split', el('section.card.list', list.element), details),
    show(parameters) {
      const row = list.select(find(parameters));
      remember({[key]: row?.id});
      fill(details, row && describe(row)).scrollTop = 0;
    },
  };
}
