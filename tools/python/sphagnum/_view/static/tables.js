// The run's tables, plotted beside the picture with a cursor at its time.
import {ask, byId, element, hasChanged} from './page.js';

const sections = new Map();
const inSight = new Set();
let cursor = null;
let span;
let onPick;

// Plotly reads a few tags in names.
const asText = (name) => name.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

function cursorShapes() {
  const line = {color: '#ba2525', width: 1.5};
  return cursor === null ? [] : [{type: 'line', x0: cursor, x1: cursor, yref: 'paper', y0: 0, y1: 1, line}];
}

function draw(plot) {
  const curves = plot.panel.curves;
  const traces = curves.map(({name, time, values}) => ({
                              name: asText(name),
                              x: time,
                              y: values,
                              mode: time.length < 4 ? 'lines+markers' : 'lines',
                              line: {width: 1.3},
                            }));
  const axis = () => ({gridcolor: '#e4e7eb', zeroline: false, exponentformat: 'e'});
  const layout = {
    margin: {l: 56, r: 14, t: 6, b: 24},
    font: {family: 'system-ui, sans-serif', size: 11, color: '#52606d'},
    xaxis: {...axis(), ticksuffix: ' s', ...(span ? {range: [...span]} : {autorange: true})},
    yaxis: axis(),
    showlegend: curves.length <= 12 && (curves.length > 1 || !plot.panel.title.startsWith(curves[0].name)),
    legend: {orientation: 'h', x: 0, y: 1, yanchor: 'bottom', font: {size: 10}},
    hovermode: 'closest',
    shapes: cursorShapes(),
    // What the user has zoomed to or hidden stays as rows arrive.
    uirevision: String(span),
  };
  const isNew = !plot.data;
  Plotly.react(plot, traces, layout, {displayModeBar: false, responsive: true, showTips: false});
  if (isNew) plot.on('plotly_click', ({points}) => onPick(points[0].x));
}

// Only the plots in sight are drawn, so that many tables do not slow the picture.
const observer = new IntersectionObserver((entries) => {
  for (const {target, isIntersecting} of entries) {
    inSight[isIntersecting ? 'add' : 'delete'](target);
    if (isIntersecting) draw(target);
  }
}, {root: byId('side'), rootMargin: '200px'});

function clear(body) {
  for (const plot of body.querySelectorAll('.plot')) {
    observer.unobserve(plot);
    inSight.delete(plot);
    Plotly.purge(plot);
  }
  body.replaceChildren();
}

async function load(name, body) {
  const {panels, problems} = await ask('table', {name})
                                 .then((response) => response.json())
                                 .catch((error) => ({panels: [], problems: [error.message]}));
  if (hasChanged(body, [panels.map(({title}) => title), problems])) {
    clear(body);
    body.append(...problems.map((text) => element('p', text)));
    for (const {title} of panels) body.append(element('h2', title), element('div', '', 'plot'));
  }
  body.querySelectorAll('.plot').forEach((plot, k) => {
    plot.panel = panels[k];
    if (inSight.has(plot)) draw(plot);
    observer.observe(plot);
  });
}

/** `pick` is called with the time of a point that is clicked. */
export async function showTables(state, pick) {
  onPick = pick;
  span = state.status === 'running' && state.endTime ? [state.times[0] ?? 0, state.endTime] : undefined;
  const tables = state.summary ? [] : state.tables;
  byId('side').hidden = !state.summary && !tables.length;
  if (hasChanged('tables', tables.map(({name}) => name))) {
    sections.forEach(clear);
    sections.clear();
    byId('tables').replaceChildren(...tables.map(({name}) => {
      const section = Object.assign(element('details'), {open: true});
      sections.set(name, element('div'));
      section.append(element('summary', `${name}.csv`), sections.get(name));
      return section;
    }));
  }
  for (const {name, version} of tables) {
    const body = sections.get(name);
    if (body.version === version + state.status) continue;
    body.version = version + state.status;
    await load(name, body);
  }
}

export function moveCursor(time) {
  if (time === cursor) return;
  cursor = time;
  for (const plot of inSight) Plotly.relayout(plot, {shapes: cursorShapes()});
}
