// The head of the page: how far the run is, and its warnings.
import {byId, element, hasChanged, shortNumber} from './page.js';

const words = {
  checked: 'not run yet',
  killed: 'killed before its end',
  unknown: 'state unknown'
};

function duration(seconds) {
  if (seconds < 100) return `${Math.ceil(seconds)} s`;
  return seconds < 6000 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

export function showStatus(state) {
  const {status, fractionDone: done} = state;
  document.title = `${state.name} · Sphagnum`;
  byId('name').textContent = state.name;
  Object.assign(byId('status'), {textContent: words[status] ?? status, className: status});
  Object.assign(byId('progress'), {hidden: status !== 'running', value: done ?? 0});
  const facts = [
    done !== null && done < 1 && state.steps > 0 && `${Math.floor(100 * done)} %`,
    status === 'running' && done > 0 && `about ${duration(state.seconds * (1 - done) / done)} left`,
    state.endTime && `t = ${shortNumber(state.time, 4)} of ${shortNumber(state.endTime)} s`,
    state.steps && `step ${state.steps.toLocaleString('en')}`,
    state.particles && `${state.particles.toLocaleString('en')} particles`,
    state.lost && `${state.lost.toLocaleString('en')} lost`,
    state.device,
  ];
  byId('facts').textContent = facts.filter(Boolean).join(' · ');
  Object.assign(byId('summary'), {hidden: !state.summary});
  if (hasChanged('summary', state.summary)) byId('summary').textContent = state.summary;
  showMessages(state.error, state.warnings);
}

export function showMessages(failure, warnings = []) {
  if (!hasChanged('messages', [failure, warnings])) return;
  byId('messages')
      .replaceChildren(
          ...(failure ? [element('p', failure, 'failure')] : []),
          ...warnings.map((text) => element('p', text)));
}
