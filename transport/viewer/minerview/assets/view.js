import { $, count, el, focus, link, orEmpty, refocus, show, terms, watch, words } from "./page.js";
import { agentColour, drawScene, dugColour, oreLetter, tint } from "./scene.js";

let latest;
let shownBlocks;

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

function showAgent(agent) {
  const { activity, queue = [], waiting = 0, inventory = [], recent = [] } = agent ?? {};
  show("commands",
    el("li.running", {}, activity ?? (agent ? "Gone" : "No agent")),
    queue.map((next, i) => el("li.quiet", {}, `${i + 1}. ${next}`)),
    waiting > queue.length && el("li.quiet.small", {}, `and ${waiting - queue.length} more`));
  show("inventory", orEmpty(inventory.map((stack) =>
    el("span.chip", {}, stack.name, el("b", {}, stack.durability ? ` · ${stack.durability} uses` : ` ×${stack.quantity}`))),
  "Nothing."));
  show("outcomes", orEmpty(recent.map((outcome) =>
    el("li", {},
      el("div.row", {},
        el("span", {}, el(outcome.failure ? "b.bad" : "b.good", {}, outcome.failure ? "✗ " : "✓ "), outcome.text,
          outcome.times > 1 && el("span.quiet", {}, `, ${outcome.times} times`)),
        el("span.quiet.small", {}, `${count(Math.floor(latest.seconds - outcome.seconds))} s ago`)),
      outcome.failure && el("p.small.bad", {}, outcome.failure))),
  "Nothing yet."));
}

/** The agents are in order of name, so that a bot keeps its place when it spawns again. */
function showAgents({ agents = [], population, agent }) {
  show("agents", orEmpty(agents.toSorted((a, b) => a.name.localeCompare(b.name)).map(({ id, name }) =>
    el("a.chip", { href: link({ agent: name, id }), title: name, "data-key": name, "aria-current": id === agent?.id }, name, el("span.quiet", {}, ` #${id}`))),
  "No agent is in the world."), population > agents.length && el("span.quiet.small", {}, `and ${count(population - agents.length)} more`));
}

function notice({ agent, unknown }) {
  if (!agent) return "The terrain will appear round the first agent to be spawned.";
  if (unknown) return `There is no agent “${focus().get("agent")}”, so this is ${agent.name}.`;
  return agent.gone ? `${agent.name} has left. The page will follow the next agent of that name.` : "";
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
  refocus({ agent: event.target.agent.value.trim() || null, id: null });
});

watch(["agent", "id"], (frame) => {
  latest = frame;
  const { agent } = frame;
  show("figures", terms({
    "Game time": `${count(Math.floor(frame.seconds))} s`,
    Agents: count(frame.population),
    ...(agent && { Following: agent.name, Position: Object.values(agent.position).map(Math.floor).join(", ") }),
  }));
  showAgents(frame);
  $("notice").hidden = !notice(frame);
  show("notice", notice(frame));
  showAgent(agent);
  redraw();
});
