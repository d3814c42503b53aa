// The controls of a recording. The position is kept here, so each spectator has their own.

import { $, el, focus, link, show } from "./page.js";

const speeds = [0.25, 0.5, 1, 2, 4, 16, 64, 256];
const pausedInterval = 1000;
const keySeconds = 5;

/** Formats seconds as 1:02:03 or 2:03. */
function clock(seconds) {
  const whole = Math.floor(seconds), pad = (n) => String(n % 60).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  return `${minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${pad(minutes)}`}:${pad(whole)}`;
}

/** Returns the moment that the URL names, or null. A moment has either t, in seconds, or a line of the file. */
function linkedMoment() {
  const line = parseInt(focus().get("line")), t = parseFloat(focus().get("t"));
  if (line > 0) return { line };
  return t >= 0 ? { t } : null;
}

const momentLink = (moment) => link({ t: null, line: null, ...moment });

/** Starts the controls, and returns the source for watch. They call wake when they need a frame at once. */
export function recordedSource(interval, wake) {
  let moment = linkedMoment() ?? { t: 0 }; // the one to ask for
  let playing = !linkedMoment();
  let steps = 0; // still to take from moment; negative is back
  let shown = { t: 0, length: 0 };
  let lastTick = null; // when the clock last moved moment
  let changed = false; // by the spectator, since the last request
  let stepAsked = 0;

  /** The URL names the moment only while it stands still, so that the page's other links do not seek. */
  function showState() {
    show("play", playing ? "Pause" : "Play");
    const wanted = momentLink(playing ? null : moment);
    if (wanted !== (location.hash || "#")) history.replaceState(null, "", wanted);
  }

  function go(to, play) {
    [moment, playing, steps, stepAsked, lastTick, changed] = [to, play, 0, 0, null, true];
    show("play", playing ? "Pause" : "Play");
    wake();
  }

  function step(direction) {
    if (playing) go({ t: shown.t }, false);
    steps += direction;
    wake();
  }

  $("speed").append(...speeds.map((speed) => el("option", { value: speed, selected: speed === 1 && "" }, `${speed}×`)));
  $("play").addEventListener("click", () => go({ t: !playing && shown.t >= shown.length ? 0 : shown.t }, !playing));
  $("back").addEventListener("click", () => step(-1));
  $("forward").addEventListener("click", () => step(1));
  $("seek").addEventListener("input", () => go({ t: $("seek").valueAsNumber }, playing));
  $("seek").addEventListener("keydown", (event) => {
    const direction = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    go({ t: Math.min(Math.max((moment.t ?? shown.t) + direction * keySeconds, 0), shown.length) }, playing);
  });
  addEventListener("hashchange", () => linkedMoment() && go(linkedMoment(), false));

  return {
    query() {
      if (playing) {
        // Time in a hidden tab, or without a server, is not played.
        const now = performance.now(), passed = Math.min(now - (lastTick ?? now), interval + 1000);
        [moment, lastTick] = [{ t: moment.t + (passed / 1000) * $("speed").value }, now];
      }
      if ("t" in moment) moment = { t: Number(moment.t.toFixed(3)) };
      [changed, stepAsked] = [false, Math.sign(steps)];
      return Object.entries(stepAsked ? { ...moment, step: stepAsked } : moment);
    },

    receive({ position, frame }) {
      shown = position;
      if (!changed) {
        if (stepAsked) [moment, steps] = [{ line: shown.line }, steps - stepAsked];
        else if (moment.t >= shown.length) [moment, playing] = [{ t: shown.length }, false];
        Object.assign($("seek"), { max: shown.length, value: shown.t });
        showState();
      }
      $("seek").ariaValueText = clock(shown.t);
      $("moment").href = momentLink(moment);
      show("time", `${clock(shown.t)} / ${clock(shown.length)}`);
      return frame;
    },

    status: () => (playing ? "Playing" : moment.t >= shown.length ? "Ended" : "Paused"),

    delay: () => (changed || steps ? 0 : playing ? interval : pausedInterval),
  };
}
