import { $, bar, count, el, focus, link, orEmpty, refocus, revealer, show, terms, watch } from "./page.js";
import { chooseColours, drawMap, drawOverview, resources, teamClass, teamLetter } from "./map.js";

const nothing = { player: null, x: null, y: null };
let latest;
let pick = () => ({});

const some = (n, noun) => `${count(n)} ${noun}${n === 1 ? "" : "s"}`;
const letter = (team) => el(`span.letter.${teamClass(team)}`, {}, teamLetter(team));
const playerLink = (id) => link({ ...nothing, player: id });
const mark = (resource) => el(`span.${resource.name}`, {}, resource.mark);

const centre = ({ window: view, width, height }) =>
  ({ cx: (view.x + (view.width >> 1)) % width, cy: (view.y + (view.height >> 1)) % height });

function playerChips(players = [], living) {
  return el("div.chips.even", {},
    players.map(({ id, team, level }) =>
      el("a.chip", { href: playerLink(id), "data-key": id, "aria-current": id === latest.player?.id, title: `Player ${id}, level ${level}` },
        `#${id} `, el("span.quiet", {}, teamLetter(team) + level))),
    living > players.length && el("span.quiet.small", {}, `+${count(living - players.length)}`));
}

const stockChips = (stock, note) =>
  el("div.chips", {}, orEmpty(
    stock.flatMap((amount, i) => (amount ? el("span.chip", {}, mark(resources[i]), ` ${count(amount)} ${resources[i].name}`) : [])), note));

/** A team's progress is the levels gained by its best players, of those that a win needs. */
function teamCard(team, number) {
  const top = team.levels.length;
  let gained = 0;
  for (let level = top, wanted = latest.winners; level > 1; level--) {
    const counted = Math.min(wanted, team.levels[level - 1]);
    gained += counted * (level - 1);
    wanted -= counted;
  }
  return el(`div.stack.${teamClass(number)}`, {},
    el("div.row", {}, el("h3.clipped", { title: team.name }, letter(number), team.name), el("span.quiet.small", {}, `${count(team.living)} alive · ${some(team.eggs, "egg")}`)),
    latest.winners > 0 && [
      bar(gained, latest.winners * (top - 1), `Progress of ${team.name}`),
      el("p.small.quiet", {}, `${team.levels[top - 1]} of the ${latest.winners} needed at level ${top}`),
    ],
    el("ol.levels", {}, team.levels.map((players, i) => el(players ? "li.held" : "li", {}, `L${i + 1}`, el("b", {}, players || "·")))),
    playerChips(team.players, team.living));
}

function showChosen({ player, tile, teams }) {
  const gone = focus().has("player") && `Player #${focus().get("player")} is not alive. `;
  show("chosen",
    player && [
      el("h3", {}, letter(player.team), `Player #${player.id} of ${teams[player.team].name}`),
      el("p.quiet", {}, `Level ${player.level}, facing ${player.heading}${player.inRitual ? ", in a ritual" : ""}`),
      stockChips(player.carried, "Carries nothing."),
    ],
    tile ? [
      el("div.row", {}, el("h3", {}, `Tile ${tile.x}, ${tile.y}`), el("span.quiet.small", {}, `${some(tile.living, "player")} · ${some(tile.eggs, "egg")}`)),
      stockChips(tile.stock, "Nothing lies here."),
      playerChips(tile.players, tile.living),
    ] : el("p.empty", {}, gone, "Click a tile or a player to see its contents."));
}

function entries(list = [], note) {
  return orEmpty(list.toReversed().map((entry) => {
    const letters = (entry.teams ?? []).map((team) => letter(latest.teams.findIndex(({ name }) => name === team)));
    const there = link({ player: null, x: entry.x, y: entry.y, cx: entry.x, cy: entry.y });
    return el("li", { "data-key": [entry.tick, entry.player, entry.x, entry.y] },
      el("p.row.small.quiet", {},
        el("span", {}, letters, entry.player && [el("a", { href: playerLink(entry.player) }, `#${entry.player}`), " "],
          "at ", el("a", { href: there }, `${entry.x}, ${entry.y}`)),
        el("span", {}, `tick ${count(entry.tick)}`)),
      el(entry.decoded ? "p.decoded" : "p", { title: entry.text }, entry.text));
  }), note);
}

$("map").addEventListener("click", (event) => {
  if (!latest) return;
  const stay = latest.overview && centre(latest);
  refocus({ ...nothing, ...stay, ...pick(event.offsetX, event.offsetY) });
});
$("overview").addEventListener("click", ({ offsetX, offsetY, target }) =>
  refocus({
    ...nothing,
    cx: Math.floor((offsetX / target.clientWidth) * latest.width),
    cy: Math.floor((offsetY / target.clientHeight) * latest.height),
  }));

show("legend", resources.map((resource) => el("li", {}, mark(resource), ` ${resource.name}`)),
  el("li", {}, el("span.egg"), " egg"), el("li", {}, "A3: team A, level 3"));

const revealPlayer = revealer("player", "map");

watch(["player", "x", "y", "cx", "cy"], (frame) => {
  latest = frame;
  show("figures", terms({
    Game: frame.game, Tick: count(frame.tick), Map: `${frame.width} × ${frame.height}`, "Ticks a second": count(frame.frequency),
    ...(frame.game > 1 && { "Last game": frame.previousWinner ? `${frame.previousWinner} won` : "No winner" }),
  }));
  $("winner").hidden = !frame.winner;
  show("winner", `★ ${frame.winner} has won`);
  chooseColours(frame.teams);
  pick = drawMap($("map"), frame);
  $("whole").hidden = !frame.overview;
  if (frame.overview) drawOverview($("overview"), frame);
  const { cx, cy } = centre(frame);
  show("window", `Looking at ${cx}, ${cy}. Click to look elsewhere.`);
  show("teams", frame.teams.map(teamCard));
  showChosen(frame);
  show("news", entries(frame.news, "None seen yet."));
  show("broadcasts", entries(frame.broadcasts, "None heard yet."));
  $("decoded").hidden = !frame.broadcasts?.some((entry) => entry.decoded);
  revealPlayer();
}, () => ($("map").clientWidth < 440 ? [["narrow", ""]] : []));
