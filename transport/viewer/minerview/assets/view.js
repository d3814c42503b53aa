import { $, count, el, link, orEmpty, refocus, show, terms, watch, words } from "./stage.js";
import { agentColour, drawScene, dugColour, oreLetter, tint } from "./scene.js";

let latest;
let turns = 0;
let shownBlocks;

const round = (n) => (typeof n === "number" ? Math.round(n * 10) / 10 : n);

function swatch(colour, label, outline) {
  const canvas = el("canvas", { width: 14, height: 14 }), pen = canvas.getContext("2d");
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = 4;
  outline ? pen.strokeRect(0, 0, 14, 14) : pen.fillRect(0, 0, 14, 14);
  return el("li", {}, canvas, label);
}

function redraw() {
  if (!latest) return;
  const blocks = drawScene($("scene"), latest, { turns, cut: $("cut").value });
  if (shownBlocks === String(blocks)) return;
  shownBlocks = String(blocks);
  $("legend").replaceChildren(
    swatch(agentColour, "agent", true), swatch(dugColour, "just dug", true),
    ...blocks.map((name) => swatch(tint(name), words(name) + (oreLetter(name) && ` (${oreLetter(name)})`))));
}

const order = ({ type, params }) =>
  [el("b", {}, type), el("span.quiet.small", {}, Object.entries(params).map(([name, value]) => ` ${name} ${round(value)}`).join(","))];

function showAgent(agent) {
  const { running, queue = [], waiting = 0, inventory = [], recent = [] } = agent ?? {};
  show("commands",
    el("li.running", {}, running ? ["▶ ", order(running)] : "Idle"),
    queue.map((next, i) => el("li", {}, el("span.quiet", {}, `${i + 1}. `), order(next))),
    waiting > queue.length && el("li.quiet.small", {}, `and ${waiting - queue.length} more`));
  show("inventory", orEmpty(inventory.map((stack) =>
    el("span.chip", {}, words(stack.name), el("b", {}, stack.durability ? ` · ${stack.durability} uses` : ` ×${stack.quantity}`))),
  "Nothing."));
  show("outcomes", orEmpty(recent.toReversed().map((outcome) =>
    el("li", {},
      el("div.row", {},
        el("span", {}, el(outcome.failure ? "b.bad" : "b.good", {}, outcome.failure ? "✗ " : "✓ "), outcome.type,
          outcome.dropped && el("span.quiet", {}, ` → ${words(outcome.dropped)}`)),
        el("span.quiet.small", {}, `${count(round(latest.seconds - outcome.seconds))} s ago`)),
      outcome.failure && el("p.small.bad", {}, outcome.failure))),
  "None yet."));
}

$("cut").addEventListener("change", redraw);
$("turn").addEventListener("click", () => {
  turns = (turns + 1) % 4;
  redraw();
});
$("find").addEventListener("submit", (event) => {
  event.preventDefault();
  refocus({ agent: event.target.agent.value || null });
});

watch(["agent"], (frame) => {
  latest = frame;
  const { agent, agents = [] } = frame;
  show("figures", terms({
    "Game time": `${count(Math.floor(frame.seconds))} s`,
    Agents: count(frame.population),
    ...(agent && { Following: agent.name, Position: Object.values(agent.position).map(round).join(", ") }),
  }));
  show("agents", orEmpty(agents.map(({ id, name, current }) =>
    el("a.chip", { href: link({ agent: id }), "aria-current": id === agent?.id, title: current || "idle" }, name, el("span.quiet", {}, ` #${id}`))),
  "No agent has been spawned."));
  $("find").hidden = frame.population === agents.length;
  showAgent(agent);
  redraw();
});
