// The card of a fight or a duel.
import { bar, count, el, link } from "./page.js";

const stanceMarks = { aggressive: "▲", balanced: "●", defensive: "■", evasive: "◆" };
const encounters = { gate_boss: "Gate boss · ", world_boss: "World boss · ", pvp: "Duel · " };
const outcomes = {
  victory: ["good", "✓ Victory"],
  defeat: ["bad", "† Slain"],
  fled: ["quiet", "↩ Broken off"],
  draw: ["quiet", "Draw"],
  called_off: ["quiet", "Called off"],
  over: ["quiet", "Over"],
};
const duelWins = { knockout: "by knockout", flight: "as the other fled", timeout: "as the other timed out" };

export const hp = (of) => `${count(of.hp)} / ${count(of.maxHp)}`;
export const agentLink = (name) => el("a", { href: link({ agent: name }), title: name }, name);

function statusChip({ name, harmful, stacks, rounds }) {
  const left = rounds ? `${rounds} more round${rounds === 1 ? "" : "s"}` : "for the whole fight";
  return el(harmful ? "span.chip.bad" : "span.chip.good", { title: `${name}: ${harmful ? "harmful" : "helpful"}, ${left}` },
    `${harmful ? "↓" : "↑"} ${name}`, stacks > 1 && ` ×${stacks}`, rounds && el("span.quiet", {}, ` (${rounds})`));
}

const side = (kind, who, name) =>
  el(`div.stack.${kind}`, {},
    el("h3.clipped", { title: who.name }, name),
    who.maxHp > 0 && [bar(who.hp, who.maxHp, `HP of ${who.name}`), el("p.small", {}, `${hp(who)} HP`)],
    el("p.small.quiet", {}, who.stance ? `${stanceMarks[who.stance] ?? "○"} ${who.stance}` : "No round seen yet"),
    el("div.chips.statuses", {}, who.statuses?.map(statusChip)));

/** Says what is at stake in a duel, or who won it. */
function duelLine({ duel = {}, agent }, winner) {
  const gold = duel.wager && `${count(duel.wager)} gold`;
  if (winner) return `${winner.name} wins ${gold ? `${gold} ` : ""}${duelWins[duel.end] ?? ""}`;
  return [gold ? `For ${gold} each` : "No wager", duel.toTheDeath && "to the death", `“you” is ${agent.name}`].filter(Boolean).join(" · ");
}

export function fightCard(fight, zoneNames) {
  const { agent, enemy, outcome, rounds = [] } = fight;
  const isDuel = fight.encounter === "pvp";
  const winner = isDuel && { victory: agent, defeat: enemy, fled: enemy }[outcome];
  const [tone, state] = winner ? ["quiet", "Over"] : outcomes[outcome] ?? ["ongoing", `Round ${fight.round}`];
  return el(isDuel ? "article.fight.duel" : "article.fight", { "data-key": isDuel ? `${agent.name}/${enemy.name}` : agent.name },
    el("div", {},
      el("div.row.small", {},
        el("span.quiet", {}, encounters[fight.encounter], zoneNames.get(fight.zone)),
        el(`strong.${tone}`, {}, state)),
      isDuel && el("p.small.notice", {}, duelLine(fight, winner))),
    el("div.sides", {}, side("agent", agent, agentLink(agent.name)), side("enemy", enemy, isDuel ? agentLink(enemy.name) : enemy.name)),
    el("ol.rounds", {}, rounds.toReversed().map((round) => el("li", {}, el("b", {}, `${round.number}. `), round.narrative))));
}
