// Draws the window on the torus, and the overview of the whole.
import { el, surface } from "./page.js";

/** Each resource has its own mark and its own place around the edge of a tile, as well as a colour. */
export const resources = [
  ["food", "●", 0.17, 0.15], ["linemate", "■", 0.5, 0.14], ["deraumere", "▲", 0.83, 0.15], ["sibur", "◆", 0.16, 0.5],
  ["mendiane", "✚", 0.84, 0.5], ["phiras", "▼", 0.17, 0.86], ["thystame", "★", 0.5, 0.86],
].map(([name, mark, x, y]) => ({ name, mark, x, y }));

export const teamLetter = (team) => String.fromCharCode(65 + (team % 26));

/** The names of the colours of the classes team0 to team5. */
const colourNames = [["blue"], ["orange"], ["purple", "pink", "violet"], ["green"], ["yellow"], ["red"]];
let colourOfTeam = [...colourNames.keys()];

/** Gives a team that is named after a colour that colour, and the others the rest in order. From the seventh team they repeat. */
export function chooseColours(teams) {
  const names = teams.slice(0, colourNames.length).map(({ name }) => name.toLowerCase());
  const owners = colourNames.map((words) => names.findIndex((name) => words.includes(name)));
  const spare = [...owners.keys()].filter((colour) => owners[colour] < 0);
  colourOfTeam = colourNames.map((_, team) => (owners.includes(team) ? owners.indexOf(team) : spare.shift()));
}

export const teamClass = (team) => `team${colourOfTeam[team % colourOfTeam.length]}`;

function styled(className, property) {
  const probe = document.body.appendChild(el(`i.${className}`));
  const value = getComputedStyle(probe).getPropertyValue(property);
  probe.remove();
  return value;
}
const palette = colourNames.map((_, colour) => styled(`team${colour}`, "--team"));
const teamColour = (team) => palette[colourOfTeam[team % colourOfTeam.length]];
const resourceColours = resources.map(({ name }) => styled(name, "color"));

const minTargetRadius = 12; // in pixels, for a finger

const wrap = (n, size) => ((n % size) + size) % size;

/** Draws a frame, and returns a function from a point on the canvas to the player or the tile there. */
export function drawMap(canvas, frame) {
  const { pen, width, height } = surface(canvas);
  const view = frame.window;
  const size = Math.min(width / view.width, height / view.height);
  const left = (width - size * view.width) / 2, top = (height - size * view.height) / 2;
  const corner = (cell) => [left + (cell % view.width) * size, top + Math.floor(cell / view.width) * size];
  const cornerAt = ({ x, y }) => [left + wrap(x - view.x, frame.width) * size, top + wrap(y - view.y, frame.height) * size];
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.beginPath();
  pen.rect(left, top, size * view.width, size * view.height);
  pen.clip();

  frame.ground.forEach((stock, cell) => drawTile(pen, ...corner(cell), size, stock, frame.eggs[cell]));
  for (const ritual of frame.rituals ?? []) drawRitual(pen, ...cornerAt(ritual), size, ritual.done);
  for (const broadcast of frame.broadcasts ?? []) {
    const age = (frame.tick - broadcast.tick) / frame.frequency;
    if (age < 1 && !frame.winner) drawRipple(pen, ...cornerAt(broadcast), size, age);
  }
  const targets = [...Map.groupBy(frame.groups ?? [], (group) => group.cell)].flatMap(([cell, groups]) =>
    groups.map((group, i) => {
      const [x, y] = corner(cell);
      const spread = groups.length > 1 ? size * 0.2 : 0, angle = (2 * Math.PI * i) / groups.length;
      const target = {
        x: x + size / 2 - spread * Math.cos(angle), y: y + size / 2 - spread * Math.sin(angle),
        radius: size * (spread ? 0.18 : size < 45 ? 0.32 : 0.25), id: group.id,
      };
      drawGroup(pen, target, group);
      return target;
    }));
  if (frame.tile) {
    pen.strokeStyle = "#fff";
    pen.lineWidth = 2;
    pen.strokeRect(...cornerAt(frame.tile), size, size);
  }

  return (x, y) => {
    const away = (target) => Math.hypot(target.x - x, target.y - y);
    const [player] = targets.filter((target) => away(target) <= Math.max(target.radius, minTargetRadius)).sort((a, b) => away(a) - away(b));
    if (player) return { player: player.id };
    const column = Math.floor((x - left) / size), row = Math.floor((y - top) / size);
    if (column < 0 || row < 0 || column >= view.width || row >= view.height) return {};
    return { x: wrap(view.x + column, frame.width), y: wrap(view.y + row, frame.height) };
  };
}

function drawTile(pen, x, y, size, stock, eggs) {
  pen.fillStyle = "#202533";
  pen.fillRect(x + 1, y + 1, size - 2, size - 2);
  pen.font = `${Math.max(size * 0.19, 7)}px sans-serif`;
  stock.forEach((amount, i) => {
    if (!amount) return;
    pen.fillStyle = resourceColours[i];
    pen.fillText(resources[i].mark + (amount > 1 && size > 50 ? amount : ""), x + resources[i].x * size, y + resources[i].y * size);
  });
  if (!eggs) return;
  pen.fillStyle = "#f4ecd8";
  pen.beginPath();
  pen.ellipse(x + size * 0.84, y + size * 0.83, size * 0.075, size * 0.1, 0, 0, 2 * Math.PI);
  pen.fill();
}

function drawRitual(pen, x, y, size, done) {
  pen.fillStyle = "#f0b35a40";
  pen.fillRect(x, y, size, size);
  pen.strokeStyle = "#f0b35a";
  pen.lineWidth = size * 0.07;
  pen.beginPath();
  pen.arc(x + size / 2, y + size / 2, size * 0.52, -Math.PI / 2, (done * 2 - 0.5) * Math.PI);
  pen.stroke();
}

function drawRipple(pen, x, y, size, age) {
  pen.strokeStyle = `rgb(232 234 240 / ${0.45 * (1 - age)})`;
  pen.lineWidth = 1.5;
  pen.beginPath();
  pen.arc(x + size / 2, y + size / 2, size * (0.45 + age), 0, 2 * Math.PI);
  pen.stroke();
}

/** A group is drawn as a teardrop that points along its heading. Headings run clockwise from 1, north. */
function drawGroup(pen, { x, y, radius }, group) {
  const angle = ((group.heading - 2) * Math.PI) / 2;
  pen.fillStyle = teamColour(group.team);
  pen.beginPath();
  pen.arc(x, y, radius, angle + 0.9, angle - 0.9);
  pen.lineTo(x + 1.6 * radius * Math.cos(angle), y + 1.6 * radius * Math.sin(angle));
  pen.fill();
  pen.fillStyle = "#0f1117";
  pen.font = `bold ${radius * 1.05}px sans-serif`;
  pen.fillText(teamLetter(group.team) + group.level, x, y + 1);
  if (group.size === 1) return;
  pen.font = `bold ${radius * 0.85}px sans-serif`;
  pen.fillStyle = "#fff";
  pen.strokeStyle = "#0f1117";
  pen.lineWidth = 3;
  pen.strokeText(`×${group.size}`, x + radius, y + radius);
  pen.fillText(`×${group.size}`, x + radius, y + radius);
}

export function drawOverview(canvas, frame) {
  const { pen, width, height } = surface(canvas);
  const { overview } = frame, partWidth = width / overview.width, partHeight = height / overview.height;
  [...atob(overview.parts)].forEach((bits, part) => {
    // Teams that share a part each get a stripe of it.
    const colours = [...colourOfTeam.keys()].filter((team) => bits.charCodeAt(0) & (1 << team)).map(teamColour);
    colours.forEach((colour, i) => {
      pen.fillStyle = colour;
      pen.fillRect((part % overview.width + i / colours.length) * partWidth, Math.floor(part / overview.width) * partHeight, partWidth / colours.length, partHeight);
    });
  });
  const view = frame.window, across = width / frame.width, down = height / frame.height;
  pen.strokeStyle = "#fff";
  pen.lineWidth = 2;
  for (const x of [view.x, view.x - frame.width]) {
    for (const y of [view.y, view.y - frame.height]) pen.strokeRect(x * across, y * down, view.width * across, view.height * down);
  }
}
