// A search through the text of all source files, costliest file first.

import {linesOf} from 'code.js';
import {el, fill} from 'dom.js';
import {count} from 'format.js';
import {parameter, remember} from 'route.js';

export class SourceSearch {
  // `here()` is the {file, line} that is selected, and `visit` moves there.
  constructor(files, here, visit) {
    Object.assign(this, {files, here, visit, status: el('span.hint', {role: 'status'})});
    const label = 'Find text, or :line';
    this.box = el('input', {
      type: 'search',
      placeholder: label,
      'aria-label': label,
      value: parameter('filter'),
      oninput: () => {
        remember({filter: this.box.value});
        this.find();
        this.step(0);
      },
      onkeydown: event => event.key === 'Enter' && this.step(event.shiftKey ? -1 : 1),
    });
    this.find();
  }

  matches(text) {
    return this.needle !== '' && text?.toLowerCase().includes(this.needle);
  }

  find() {
    this.needle = this.box.value.trim().toLowerCase();
    const within = file =>
        (linesOf(file) ??
         []).flatMap((text, index) => this.matches(text) ? {file, line: index + 1} : []);
    this.found = this.needle ? this.files.flatMap(within) : [];
  }

  // To the next match or the one before; with 0, only if the selection is not a match itself.
  step(by) {
    const here = this.here(), line = Number(this.needle.match(/^:(\d+)$/)?.[1]);
    if (line || !this.found.length) {
      fill(this.status, !line && this.needle && 'Not found');
      this.visit({file: here.file, line: line || here.line});
      return;
    }
    const rank = this.files.indexOf(here.file);
    const order = place => this.files.indexOf(place.file) - rank || place.line - here.line;
    const index = by < 0 ? this.found.findLastIndex(place => order(place) < 0) :
                           Math.max(0, this.found.findIndex(place => order(place) >= by));
    const place = this.found.at(index);
    fill(this.status, `${count(this.found.indexOf(place) + 1)} of ${count(this.found.length)}`);
    this.visit(place);
  }
}
