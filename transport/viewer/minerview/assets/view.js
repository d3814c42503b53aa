import { $, count, el, focus, link, orEmpty, refocus, show, terms, watch, words } from "./page.js";
import { agentColour, drawScene, dugColour, oreLetter, tint } from "./scene.js";

let latest;
let shownBlocks;

const round = (n) => (typeof n === "number" ? Math.round(n * 10) / 10 : n);

function swatch(colour, label, outline) {
  const canvas = el("canvas", { width: 14, height: 14 }), pen = canvas.getContext("2d");
  pen.fillStyle = pen.strokeStyle = colour;
  pen.lineWidth = 4;
  outline ? pen.strokeRect(0, 0, 14, 14) : pen.fillRect(0, 0, 14, 14);
  return el("li", {}, canvas, label);
}

const turns = () => Number(focus().get("turns")) & 3;
const cut = () => [...$("cut").options].find(({ value }) => value === focus().get("cut"))?.value ?? "auto";

function redraw() {
  if (!latest) return;
  const blocks = drawScene($("scene"), latest, { turns: turns(), cut: cut() });
  if (shownBlocks === String(blocks)) return;
  shownBlocks = String(blocks);
  $("legend").replaceChildren(
    swatch(agentColour, "agent", true), swatch(dugColour, "just dug", true),
    ...blocks.map((name) => swatch(tint(name), words(name) + (oreLetter(name) && ` (${oreLetter(name)})`))));
}

const order = ({ type, params }) =>
  [el("b", {}, type), el("span.quiet.small", {}, Object.entries(params ?? {}).map(([name, value]) => ` ${name} ${typeof value === "object" ? JSON.stringify(value) : round(value)}`).join(","))];

function showAgent(agent) {
  const { running, queue = [], waiting = 0, inventory = [], recent = [] } = agent ?? {};
  show("commands",
    el("li.running", {}, running ? ["▶ ", order(running)] : agent ? "Idle" : "None"),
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

$("cut").value = cut();
addEventListener("hashchange", () => {
  $("cut").value = cut();
  redraw();
});
$("cut").addEventListener("change", () => refocus({ cut: $("cut").value }));
$("turn").addEventListener("click", () => refocus({ turns: (turns() + 1) % 4 }));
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
  const wanted = focus().get("agent");
  $("notice").hidden = agent && (!wanted || Number(wanted) === agent.id);
  show("notice", agent ? `There is no agent #${wanted} now, so this is ${agent.name}.` : "The terrain will appear round the first agent to be spawned.");
  $("find").hidden = frame.population === agents.length;
  showAgent(agent);
  redraw();
});
