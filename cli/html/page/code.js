// The text of source files, with C and C++ syntax coloured a line at a time.

import {el} from 'dom.js';
import {once, sourceText} from 'profile.js';
import {sourceHref} from 'widgets.js';

const KEYWORDS = `alignas auto bool break case catch char class const constexpr continue default
    delete do double else enum extern false float for goto if inline int long namespace new nullptr
    operator private protected public restrict return short signed sizeof static struct switch
    template this throw true try typedef typename union unsigned using virtual void volatile while`;

const TOKEN = new RegExp(
    [
      /(\/\/.*|\/\*.*?(?:\*\/|$))/,
      /("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])')/,
      /(\b\d[\w.']*)/,
      new RegExp(`(^\\s*#\\s*\\w+|\\b(?:${KEYWORDS.split(/\s+/).join('|')})\\b)`),
    ].map(part => part.source)
        .join('|'),
    'g');
const TOKEN_STYLES = ['span.comment', 'span.literal', 'span.literal', 'span.keyword'];
const LONGEST_COMMENT = 200;    // lines
const LONGEST_COLOURED = 2000;  // characters

// Undefined if the page does not hold the file.
export const linesOf = once(file => sourceText(file)?.replace(/\r?\n$/, '').split(/\r?\n/));

function startsInComment(lines, index) {
  for (let above = index - 1; above >= Math.max(0, index - LONGEST_COMMENT); above--) {
    if (!/\/\*|\*\//.test(lines[above])) continue;
    const tokens = lines[above].match(TOKEN) ?? [];
    const last = tokens[tokens.length - 1] ?? '';
    return last.startsWith('/*') && !last.endsWith('*/');
  }
  return false;
}

export function colouredLine(lines, index) {
  if (lines[index].length > LONGEST_COLOURED) return el('code', lines[index]);
  const opener = startsInComment(lines, index) ? '/*' : '';
  const text = opener + lines[index], parts = [];
  let done = opener.length;
  for (const match of text.matchAll(TOKEN)) {
    const start = Math.max(done, match.index), end = match.index + match[0].length;
    const style = TOKEN_STYLES[match.slice(1).findIndex(Boolean)];
    parts.push(text.slice(done, start), el(style, text.slice(start, end)));
    done = end;
  }
  return el('code', parts, text.slice(done));
}

// The text of one line, without its indentation.
export function lineOfCode({file, line}) {
  const lines = linesOf(file);
  return line <= lines?.length && colouredLine(lines, line - 1);
}

// A few lines around a position, which lead to the annotated source.
export function excerpt({file, line}, before = 2, after = 2) {
  const lines = linesOf(file);
  if (!line || !lines || line > lines.length) return null;
  const rows = [];
  for (let at = Math.max(1, line - before); at <= Math.min(lines.length, line + after); at++) {
    const number = el('span.line-number', String(at));
    rows.push(el('.line', {'aria-current': at === line}, number, colouredLine(lines, at - 1)));
  }
  return el('a.excerpt', {href: sourceHref({file, line})}, rows);
}
