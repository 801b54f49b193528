// The choices above the picture: the colour, the clip plane, and what is drawn.
import {byId, element, hasChanged} from './page.js';

/** Keeps the present choice if it is still among the options, which are pairs of text and value. */
function fill(select, options, usual) {
  const isKept = select.options.length > 1 && options.some(([, value]) => value === select.value);
  const chosen = isKept ? select.value : usual;
  select.replaceChildren(...options.map(([text, value]) => new Option(text, value)));
  select.value = chosen;
}

const layerSelects = new Map();

export function showControls(state) {
  if (!hasChanged('controls', [state.colors, state.layers, state.dimensions])) return;
  const colors = state.layers.length ? state.colors : [];
  fill(byId('color'), [['by group', ''], ...colors.map((name) => [name, name])], state.defaultColor);
  const axes = [...'xyz'.slice(0, state.dimensions)];
  fill(byId('clip'), [['none', ''], ...axes.map((axis) => [`across ${axis}`, axis])], '');
  byId('layers').replaceChildren(...state.layers.map(({name, isShown, isColored}) => {
    if (!layerSelects.has(name)) layerSelects.set(name, element('select'));
    const usual = !isShown ? 'hidden' : isColored ? 'coloured' : 'plain';
    fill(layerSelects.get(name), ['coloured', 'plain', 'hidden'].map((way) => [way, way]), usual);
    const label = element('label', `${name} `);
    label.append(layerSelects.get(name));
    return label;
  }));
}

/** As the query of a picture. */
export function choices() {
  const shown = [...layerSelects].filter(([, select]) => select.value !== 'hidden');
  const clip = byId('clip').value;
  return {
    color: byId('color').value,
    low: byId('low').value,
    high: byId('high').value,
    layers: JSON.stringify(shown.map(([name, select]) => [name, select.value === 'coloured'])),
    // The side that is kept at first is the one whose cut faces the usual camera.
    ...(clip && {clip, place: byId('place').value, above: Number((clip === 'y') !== byId('flip').checked)}),
  };
}

/** `onChange` is told whether more changes are likely to follow at once. */
export function watchControls(onChange) {
  byId('controls').addEventListener('submit', (event) => event.preventDefault());
  byId('controls').addEventListener('input', ({target}) => {
    if (target.id === 'place') onChange(true);
  });
  byId('controls').addEventListener('change', ({target}) => {
    if (target.id === 'color') byId('low').value = byId('high').value = '';
    if (target.id === 'clip') {
      byId('clipping').replaceChildren(byId('clip-controls').content.cloneNode(true));
      byId('clipping').hidden = !target.value;
    }
    onChange(false);
  });
}
