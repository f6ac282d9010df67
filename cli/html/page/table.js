// A table that sorts, filters, and builds only the rows that it shows.
//
// A column is {title, value, format, cell, wide}: `value(row)` sorts and filters, and is shown
// unless `cell(row)` is given; a column with a `format` holds numbers; `wide` ones share the room
// that is left.

import {el, fill, keys} from 'dom.js';
import {count} from 'format.js';
import {total} from 'profile.js';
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
  // With `link(row)`, the whole row leads there.
  constructor(rows, columns, {link, filter, limit = 50, empty = 'None.'} = {}) {
    Object.assign(this, {rows, link, limit, empty, columns: columns.filter(Boolean), needle: ''});
    this.sorted = this.columns.find(column => column.sorted);
    this.descending = true;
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
      this.update();
    };
    return el(column.format ? 'th.number' : 'th', el('button', {onclick}, column.title));
  }

  filterBox(label) {
    const oninput = event => {
      this.needle = event.target.value.trim().toLowerCase();
      this.update();
    };
    return el('input', {type: 'search', placeholder: label, 'aria-label': label, oninput});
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
    if (!this.link) return el('tr', cells);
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

// A view of a table beside the details of the row that `find(parameters)` returns.
export function tableWithDetails(list, find, describe) {
  const details = el('aside.details');
  return {
    element: el('.split', el('section.card.list', list.element), details),
    show(parameters) {
      const row = list.select(find(parameters));
      fill(details, row && describe(row)).scrollTop = 0;
    },
  };
}
