// Follows the run, and asks for a picture whenever something that shows in it has changed.
import {Camera} from './camera.js';
import {choices, showControls, watchControls} from './controls.js';
import {ask, byId, hasChanged, shortNumber} from './page.js';
import {showMessages, showStatus} from './status.js';
import {moveCursor, showTables} from './tables.js';

const slider = byId('time');
const camera = new Camera(byId('stage'), () => redraw(true));
const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
let state = null;
let isPlaying = false;

// One picture is asked for at a time, and only the newest wish counts.
let wish = null;
let drawing = null;
let finishing;

/** A draft is quick, and is followed by the full picture once nothing moves. */
function redraw(isDraft = false) {
  clearTimeout(finishing);
  if (isDraft) finishing = setTimeout(redraw, 300);
  wish = {isDraft};
  drawing ??= drawWishes().finally(() => drawing = null);
  return drawing;
}

async function drawWishes() {
  while (wish && state) {
    const {isDraft} = wish;
    wish = null;
    const trouble = await drawPicture(isDraft).then(() => '', (error) => error.message);
    Object.assign(byId('trouble'), {textContent: trouble, hidden: !trouble});
  }
}

async function drawPicture(isDraft) {
  if (!state.times.length) {
    throw new Error(
        state.status === 'running' && !state.steps ? 'Waiting for the first frame.' :
                                                     'There are no frames. The stage \'vtk\' writes them.');
  }
  const time = state.times[slider.valueAsNumber];
  const {clientWidth: width, clientHeight: height} = byId('stage');
  const sharpness = isDraft || isPlaying ? 1 : 2;
  const response = await ask(
      'picture', {time, width, height, sharpness, draft: Number(isDraft), ...camera.numbers, ...choices()});
  const {remark, limits} = JSON.parse(response.headers.get('Picture-Facts'));
  const picture = byId('picture');
  const earlier = picture.src;
  picture.src = URL.createObjectURL(await response.blob());
  await picture.decode();
  URL.revokeObjectURL(earlier);
  picture.alt = `The scene at t = ${shortNumber(time)} s`;
  picture.dataset.quality = isDraft ? 'draft' : 'full';
  byId('remark').textContent = remark;
  ['low', 'high'].forEach((id, k) => byId(id).placeholder = shortNumber(limits[k], 4));
  moveCursor(time);
}

function showClock() {
  const [index, count] = [slider.valueAsNumber, state.times.length];
  byId('clock').textContent =
      count ? `t = ${shortNumber(state.times[index])} s, frame ${index + 1} of ${count}` : '';
}

function goTo(index, isDraft = false) {
  slider.value = index;
  showClock();
  return redraw(isDraft);
}

function goToTime(time) {
  const distances = state.times.map((other) => Math.abs(other - time));
  goTo(distances.reduce((best, distance, k) => distance < distances[best] ? k : best, 0));
}

function setPlaying(plays) {
  isPlaying = plays;
  byId('play').textContent = plays ? 'Pause' : 'Play';
}

async function play() {
  byId('play').onclick = () => setPlaying(false);
  setPlaying(true);
  let index = slider.value === slider.max ? 0 : slider.valueAsNumber + 1;
  for (; isPlaying && index < state.times.length; index = slider.valueAsNumber + 1)
    await Promise.all([goTo(index), pause(50)]);
  setPlaying(false);
  byId('play').onclick = play;
  redraw();
}

function takeState(next) {
  // While the slider is at its end, it follows new frames.
  const follows = state ? slider.value === slider.max : next.status === 'running';
  const isAnew = next.version !== state?.version;
  state = next;
  if (hasChanged('dimensions', state.dimensions)) camera.reset(state);
  showStatus(state);
  showControls(state);
  if (!hasChanged('frames', [state.times.length, state.times.at(-1), state.version, state.status])) return;
  slider.max = Math.max(state.times.length - 1, 0);
  showClock();
  if (follows || isAnew) goTo(follows ? slider.max : slider.value);
}

slider.addEventListener('input', () => state && goTo(slider.value, true));
slider.addEventListener('change', () => state && goTo(slider.value));
byId('play').onclick = play;
byId('reset').onclick = () => {
  camera.reset(state);
  redraw();
};
watchControls(redraw);
new ResizeObserver(() => redraw()).observe(byId('stage'));

async function follow() {
  const began = performance.now();
  try {
    takeState(await (await ask('state')).json());
    await Promise.all([showTables(state, goToTime), drawing]);
  } catch (error) {
    showMessages(error.message);
  }
  // The run may need the same cores, so the page rests for twice as long as it has worked.
  setTimeout(follow, Math.min(Math.max(1000, 2 * (performance.now() - began)), 5000));
}
follow();
