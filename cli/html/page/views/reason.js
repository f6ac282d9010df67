// The reason for a loop's verdict, with links to the places that it names.

import {baseName} from 'format.js';
import {sameLine} from 'lines.js';
import {once, related, rows} from 'profile.js';
import {placeLink} from 'widgets.js';

// "line 12" is in the loop's own file. Another file goes by its base name, as in "list.h:12".
const POSITION = /(?<=\b(?:at|from|to) )(line \d+|[^,;:]+?:\d+)(?=$|[ ,;])/;

const allFiles = once(() => [...new Set(rows('places').map(place => place.file))]);

function placeNamed(text, loop) {
  const line = Number(text.match(/\d+$/)[0]);
  if (text.startsWith('line ')) return {file: loop.file, line};
  const name = text.slice(0, text.lastIndexOf(':'));
  const ends = related('deps', 'carrier', loop).flatMap(dep => [dep.source, dep.sink]);
  const files = [...ends.filter(end => end?.line === line).map(end => end.file), ...allFiles()];
  const file = files.find(candidate => baseName(candidate) === name);
  return file && {file, line};
}

// `text` is the reason with its links, and `blames(dep)` says whether it is about that dependence.
export function readReason(loop) {
  const {reason} = loop.report, parts = reason.split(POSITION);
  const places = parts.map((part, index) => index % 2 && placeNamed(part, loop));
  const [source, sink = source] = places.filter(Boolean);
  const subject = ({kind, variable}) => `${kind}${variable && ` on ${variable}`} `;
  return {
    text:
        reason && parts.map((part, index) => places[index] ? placeLink(places[index], part) : part),
    blames: dep => Boolean(source) && reason.startsWith(subject(dep)) &&
        (dep.source ?? dep.sink)?.line === source.line && sameLine(dep.sink, sink),
  };
}
