// What every spectator page needs: frames from the server, the spectator's focus, and elements.

export const $ = (id) => document.getElementById(id);

export const count = (n) => n.toLocaleString("en");

/** Turns an id such as "iron_ore" into words. */
export const words = (id) => id.replaceAll("_", " ");

/** Makes an element from "tag.class.class". Strings become text, never markup. */
export function el(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false && value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child !== false && child != null);

/**
 * Gives an element new children, keeping those that are unchanged, so that clicks and selections survive.
 * A child with a data-key keeps its element, and so the keyboard focus, when its list is reordered.
 */
export function show(id, ...children) {
  patchChildren($(id), el("div", {}, children));
}

function patchChildren(old, next) {
  const unused = Map.groupBy(old.childNodes, (child) => child.dataset?.key);
  const children = [...next.childNodes].map((child) => patch(unused.get(child.dataset?.key)?.shift(), child));
  for (const child of [...old.childNodes]) if (!children.includes(child)) child.remove();
  children.forEach((child, i) => {
    // Moving an element takes the focus from it, so the others move round it.
    if (child.contains(document.activeElement)) while (old.childNodes[i] !== child) old.append(old.childNodes[i]);
    else if (old.childNodes[i] !== child) old.insertBefore(child, old.childNodes[i] ?? null);
  });
}

/** Returns the old node, changed to equal the next, or else the next. */
function patch(old, next) {
  if (old?.nodeName !== next.nodeName) return next;
  if (old.isEqualNode(next)) return old;
  if (old.nodeType === Node.TEXT_NODE) return next;
  for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of next.attributes) old.setAttribute(name, value);
  patchChildren(old, next);
  return old;
}

/** Shows items, or a note that there are none. */
export const orEmpty = (items, note) => (items.length ? items : el("p.empty", {}, note));

/** Returns the terms of a description list, from an object of labels and values. */
export const terms = (values) =>
  Object.entries(values).map(([label, value]) => el("div", {}, el("dt", {}, label), el("dd", {}, value)));

export const bar = (value, max, label) => el("progress", { value, max: Math.max(max, 1), "aria-label": label });

// The focus is what the spectator has chosen to look at. It lives in the URL's fragment, so it can be shared.

export const focus = () => new URLSearchParams(location.hash.slice(1));

/** Returns a link to the present focus with some changes. A null removes its name. */
export function link(changes) {
  const next = focus();
  for (const [name, value] of Object.entries(changes)) value == null ? next.delete(name) : next.set(name, value);
  return `#${next}`;
}

export const refocus = (changes) => location.replace(link(changes));

/** Returns a function, to call after drawing, that scrolls to an element whenever a name in the focus has a new value. */
export function revealer(name, id) {
  let shown = focus().get(name);
  return () => {
    const wanted = focus().get(name);
    if (wanted && wanted !== shown) $(id).scrollIntoView({ block: $(id).offsetHeight > innerHeight ? "start" : "nearest" });
    shown = wanted;
  };
}

/** A source says which moment to ask for, and when. That of a recording is in player.js. */
const liveSource = (interval) => ({ query: () => [], receive: (frame) => frame, status: () => "Live", delay: () => interval });

/**
 * Calls draw with each frame for as long as the page is visible.
 * The server is sent only the focus's names in asked, and the pairs that extra returns.
 */
export async function watch(asked, draw, extra = () => []) {
  const interval = Number(document.documentElement.dataset.interval);
  let wake = () => {};
  const source = $("player") ? (await import("./player.js")).recordedSource(interval, () => wake()) : liveSource(interval);
  let refocused;
  addEventListener("hashchange", () => {
    refocused = true;
    wake();
  });
  document.addEventListener("visibilitychange", () => wake());

  for (;;) {
    refocused = false;
    const query = new URLSearchParams([...focus()].filter(([name]) => asked.includes(name)).concat(extra(), source.query()));
    const response = await fetch(`frame?${query}`, { signal: AbortSignal.timeout(10_000) }).catch(() => null);
    const reply = response?.ok && (await response.json().catch(() => null));
    if (refocused) continue; // the frame is of what was chosen before
    const frame = reply && source.receive(reply);
    $("status").dataset.state = frame ? "live" : "lost";
    show("status", frame ? source.status() : response?.status === 403 ? "Not available" : "Reconnecting…");
    try {
      if (frame) draw(frame);
    } catch (error) {
      reportError(error);
    }
    await new Promise((resolve) => {
      wake = resolve;
      if (!document.hidden) setTimeout(resolve, frame ? source.delay() : 1000);
    });
  }
}

/** Sizes a canvas's pixels to its box, and returns a cleared context that draws in CSS pixels. */
export function surface(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const pen = canvas.getContext("2d");
  pen.scale(devicePixelRatio, devicePixelRatio);
  return { pen, width, height };
}
