// Draws the terrain around an agent in isometric view.
import { surface } from "./page.js";

export const agentColour = "#39ff6a";
export const dugColour = "#ffc46b";

// Hue, saturation and lightness, by a word of the block's name. The first that matches wins.
const tints = Object.entries({
  coal: [220, 8, 22], iron: [22, 50, 66], gold: [48, 90, 58], diamond: [182, 75, 66], leaves: [128, 34, 31], grass: [100, 30, 42],
  plank: [36, 52, 62], log: [27, 42, 36], wood: [27, 42, 36], dirt: [25, 30, 38], sand: [48, 48, 72], water: [210, 62, 48],
  lava: [16, 90, 52], cobble: [220, 5, 60], brick: [8, 42, 48], obsidian: [268, 30, 18], stone: [222, 7, 48], snow: [210, 20, 92],
});

/** A block that the page does not know gets a hue from its name. */
export function tint(name, light = 1) {
  const [hue, saturation, lightness] = tints.find(([word]) => name.toLowerCase().includes(word))?.[1] ??
    [[...name].reduce((sum, letter) => (sum * 31 + letter.charCodeAt(0)) % 360, 0), 40, 55];
  return `hsl(${hue} ${saturation}% ${lightness * light}%)`;
}

/** Ores carry a letter, so that they can be told apart without colour. */
export const oreLetter = (name) => (/ore$/i.test(name) ? name[0] : "");

/** Unpacks the terrain as seen after some quarter turns, into a grid whose origin is its far bottom corner. */
function unpack(terrain, turns) {
  const { side, height, runs } = terrain;
  const toGrid = (point) => {
    let x = point.x - terrain.x, y = point.y - terrain.y;
    for (let i = 0; i < turns; i++) [x, y] = [side - y, x];
    return { x, y, z: point.z - terrain.z };
  };
  const cellOf = ({ x, y, z }) => {
    const middle = toGrid({ x: Math.floor(x) + 0.5, y: Math.floor(y) + 0.5, z });
    return { x: Math.floor(middle.x), y: Math.floor(middle.y), z: Math.floor(middle.z) };
  };
  const cells = new Uint16Array(side * side * height);
  for (let i = 0, at = 0; i < runs.length; i += 2) cells.fill(runs[i], at, (at += runs[i + 1]));
  const columns = [];
  for (let i = 0; i < side * side; i++) {
    const { x, y } = cellOf({ x: terrain.x + Math.floor(i / side), y: terrain.y + (i % side), z: 0 });
    columns[x * side + y] = cells.subarray(i * height, (i + 1) * height);
  }
  return { columns, toGrid, cellOf };
}

function isUnderground(columns, z) {
  return columns.filter((column) => column[z] && column[z + 1]).length > columns.length / 2;
}

/** Draws a frame, and returns the names of the blocks that it drew. */
export function drawScene(canvas, frame, { turns, cut }) {
  const { pen, width, height } = surface(canvas);
  const { terrain, agent } = frame;
  if (!agent) return [];
  const { side } = terrain;
  const { columns, toGrid, cellOf } = unpack(terrain, turns);
  const here = cellOf(agent.position);
  const underground = isUnderground(columns, here.z);
  const isCut = {
    auto: (x, y, z) => underground && z >= here.z && (x > here.x || y > here.y),
    front: (x, y, z) => z >= here.z && (x > here.x || y > here.y),
    above: (x, y, z) => z > here.z,
    none: () => false,
  }[cut];
  const blockAt = (x, y, z) => (x < side && y < side && !isCut(x, y, z) && columns[x * side + y][z]) || 0;

  // The view is centred on the ground, and draws back if the agent flies too high to fit.
  const ground = terrain.ground - terrain.z, excess = Math.max(here.z - ground - 8, 0);
  const unit = Math.min(width / (2 * side + 1), height / (side + 13 + excess * 1.2));
  const project = (x, y, z) => [
    width / 2 + (x - y) * unit,
    height * 0.5 + ((x + y - side) / 2 - (z - ground - excess / 2) * 1.1) * unit,
  ];
  const trace = (...corners) => {
    pen.beginPath();
    for (const corner of corners) pen.lineTo(...project(...corner));
    pen.closePath();
  };
  const faces = ({ x, y, z }, across = 1, up = 1) => {
    const X = x + across, Y = y + across, Z = z + up;
    return [
      [[x, y, Z], [X, y, Z], [X, Y, Z], [x, Y, Z]],
      [[x, Y, z], [X, Y, z], [X, Y, Z], [x, Y, Z]],
      [[X, y, z], [X, Y, z], [X, Y, Z], [X, y, Z]],
    ];
  };
  pen.textAlign = "center";
  pen.textBaseline = "middle";
  pen.lineJoin = "round";

  const shades = new Map();
  pen.strokeStyle = "#00000022";
  pen.font = `bold ${unit * 0.7}px sans-serif`;
  for (let x = 0; x < side; x++) for (let y = 0; y < side; y++) for (let z = 0; z < terrain.height; z++) {
    const block = blockAt(x, y, z);
    if (!block) continue;
    const hidden = [blockAt(x, y, z + 1), blockAt(x, y + 1, z), blockAt(x + 1, y, z)];
    if (hidden.every(Boolean)) continue;
    const name = terrain.names[block];
    if (!shades.has(name)) shades.set(name, [1, 0.78, 0.6].map((light) => tint(name, light)));
    faces({ x, y, z }).forEach((face, i) => {
      if (hidden[i]) return;
      pen.fillStyle = shades.get(name)[i];
      trace(...face);
      pen.fill();
      pen.stroke();
      if (!oreLetter(name)) return;
      pen.fillStyle = "#fff";
      pen.fillText(oreLetter(name), ...project(...face[0].map((value, axis) => (value + face[2][axis]) / 2)));
    });
  }

  // What follows shows through the terrain.
  const wireBox = (corner, across, up) => {
    for (const face of faces(corner, across, up)) {
      trace(...face);
      pen.fill();
      pen.stroke();
    }
  };
  pen.fillStyle = `${dugColour}1c`;
  pen.strokeStyle = `${dugColour}90`;
  for (const cell of frame.dug ?? []) wireBox(cellOf(cell), 1, 1);

  pen.fillStyle = "#fff";
  for (const drop of frame.drops ?? []) {
    const { x, y, z } = toGrid(drop);
    pen.fillText("✦", ...project(x, y, z));
  }

  const drawBody = (body, label, lineWidth) => {
    const { x, y, z } = toGrid(body.position), half = frame.bodyWidth / 2, cell = cellOf(body.position);
    const floor = columns[cell.x * side + cell.y].subarray(0, cell.z).findLastIndex(Boolean) + 1;
    pen.strokeStyle = agentColour;
    pen.lineWidth = 1.25;
    if (z - floor >= 1) { // a shadow, and a line down to it
      pen.fillStyle = "#00000080";
      trace(...faces({ x: x - 0.5, y: y - 0.5, z: floor }, 1, 0)[0]);
      pen.fill();
      pen.setLineDash([3, 4]);
      pen.moveTo(...project(x, y, z));
      pen.lineTo(...project(x, y, floor));
      pen.stroke();
      pen.setLineDash([]);
    }
    pen.fillStyle = "#00301070";
    pen.lineWidth = lineWidth;
    wireBox({ x: x - half, y: y - half, z }, frame.bodyWidth, frame.bodyHeight);

    const [left, top] = project(x, y, z + frame.bodyHeight + 0.5);
    pen.strokeStyle = "#0f1117";
    pen.fillStyle = agentColour;
    pen.lineWidth = 4;
    label.forEach((line, i) => {
      const text = [line, left, top - 15 * (label.length - i) + 6, width - 8];
      pen.strokeText(...text);
      pen.fillText(...text);
    });
  };
  pen.font = "bold 13px sans-serif";
  for (const body of frame.bodies ?? []) drawBody(body, [body.name], 1.25);
  if (!agent.gone) drawBody(agent, [agent.name, agent.activity], 2.5);
  return [...shades.keys()].sort();
}
