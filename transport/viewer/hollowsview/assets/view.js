import { $, bar, count, el, focus, link, orEmpty, refocus, revealer, show, terms, watch, words } from "./page.js";

const stanceMarks = { aggressive: "▲", balanced: "●", defensive: "■", evasive: "◆" };
const outcomes = {
  victory: ["good", "✓ Victory"],
  defeat: ["bad", "† Slain"],
  fled: ["quiet", "↩ Broken off"],
  over: ["quiet", "Over"],
};
const encounters = { gate_boss: "Gate boss · ", world_boss: "World boss · " };

const clock = (ms) => new Date(ms).toLocaleTimeString("en-GB");
const hp = (of) => `${count(of.hp)} / ${count(of.maxHp)}`;
const agentLink = (name) => el("a", { href: link({ agent: name }), title: name }, name);

function zoneItem(zone, followed) {
  const chosen = focus().get("zone") === zone.id;
  const unlisted = zone.living - zone.agents.length;
  const danger = Math.min(Math.max(zone.danger, 0), 10);
  return el("li", { "data-occupied": zone.living > 0 },
    el("div.row", {},
      el("h3", {}, el("a", { href: link({ zone: chosen ? null : zone.id }), "aria-current": chosen }, zone.name)),
      el("span.quiet.small", {}, zone.living ? `${count(zone.living)} here` : "empty")),
    el("p.quiet.small", {}, el("span.danger", { "aria-hidden": true }, "▮".repeat(danger)), ` danger ${zone.danger}`),
    el("div.chips", {},
      zone.agents.map((agent) =>
        el("a.chip", { href: link({ agent: agent.name }), "aria-current": agent.id === followed?.id },
          agent.name, el("span.quiet", {}, ` L${agent.level}`))),
      unlisted > 0 && el("span.quiet.small", {}, `and ${count(unlisted)} more`)));
}

function fightCard(fight, zoneNames) {
  const side = (kind, who, name) =>
    el(`div.stack.${kind}`, {},
      el("h3", {}, name),
      bar(who.hp, who.maxHp, `HP of ${who.name}`),
      el("p.small", {}, `${hp(who)} HP`),
      el("p.small.quiet", {}, `${stanceMarks[who.stance]} ${who.stance}`));
  const [tone, state] = outcomes[fight.outcome] ?? ["ongoing", `Round ${fight.rounds.at(-1).number}`];
  return el("article.fight", {},
    el("div.row.small", {},
      el("span.quiet", {}, encounters[fight.encounter], zoneNames.get(fight.zone)),
      el(`strong.${tone}`, {}, state)),
    el("div.sides", {}, side("agent", fight.agent, agentLink(fight.agent.name)), side("enemy", fight.enemy, fight.enemy.name)),
    el("ol.rounds", {}, fight.rounds.toReversed().map((round) => el("li", {}, el("b", {}, `${round.number}. `), round.narrative))));
}

function showBoss(boss) {
  $("boss").hidden = !boss;
  if (!boss) return;
  show("boss",
    el("div.row", {}, el("h2", {}, `World boss · ${boss.name}`), el("span", {}, boss.isAlive ? `${hp(boss)} HP` : "† Slain, for now")),
    bar(boss.hp, boss.maxHp, "HP of the world boss"));
}

function showAgent(agent, zoneNames) {
  const wanted = focus().get("agent");
  $("agent").hidden = !wanted;
  const heading = (text) => el("div.row", {}, el("h3", {}, text), el("a.small", { href: link({ agent: null }) }, "Stop following"));
  if (!agent) return show("agent", heading(`No agent is named “${wanted}”`));
  const chips = (names) => el("div.chips", {}, names.map((name) => el("span.chip", {}, name)));
  show("agent",
    heading(`${agent.name} · ${agent.isDead ? "† died in " : ""}${zoneNames.get(agent.zone)}`),
    bar(agent.hp, agent.maxHp, "HP"),
    el("dl", {}, terms({
      Level: agent.level, HP: hp(agent), ATK: agent.atk + agent.equipBonuses.atk, DEF: agent.def + agent.equipBonuses.def,
      SPD: agent.spd, Gold: count(agent.gold), Corruption: agent.corruption, Guild: agent.guild?.name ?? "none",
    })),
    chips([...(agent.gear ?? []), ...agent.skills.map(words)]));
}

function showChat(zones) {
  const lines = zones.flatMap((zone) => zone.chat.map((line) => ({ ...line, zone: zone.name })));
  show("chat", orEmpty(lines.sort((a, b) => b.time - a.time).slice(0, 8).map((line) =>
    el("li", {}, el("p.small.quiet", {}, agentLink(line.author), ` · ${line.zone} · ${clock(line.time)}`), el("p", {}, line.text))),
  "No one has spoken."));
}

$("find").addEventListener("submit", (event) => {
  event.preventDefault();
  refocus({ agent: event.target.agent.value.trim() || null });
});

const revealAgent = revealer("agent", "agent"), revealFights = revealer("zone", "fights-title");

watch(["zone", "agent"], (frame) => {
  const zoneNames = new Map(frame.zones.map((zone) => [zone.id, zone.name]));
  const chosen = frame.zones.find((zone) => zone.id === focus().get("zone"));
  show("figures", terms({ Season: frame.world.season, Living: count(frame.living), Dead: count(frame.dead) }));
  show("zones", frame.zones.map((zone) => zoneItem(zone, frame.agent)));
  showBoss(frame.world.worldBoss);
  showAgent(frame.agent, zoneNames);
  show("fights-title", chosen ? [`Fights in ${chosen.name} · `, el("a", { href: link({ zone: null }) }, "show all")] : "Fights");
  show("fights", orEmpty(frame.fights.map((fight) => fightCard(fight, zoneNames)), "No one is fighting."));
  show("leaders", orEmpty(frame.leaders.map((leader) =>
    el("li.row", {},
      el("span.clipped", {}, el("span.rank", {}, leader.rank), leader.isDead && el("span.bad", { title: "dead" }, "† "), agentLink(leader.name)),
      el("span.quiet.small", {}, `L${leader.level} · ${count(leader.xp)} XP`))),
  "No one has entered."));
  show("deaths", orEmpty((frame.deaths ?? []).toReversed().map((death) =>
    el("li", {},
      el("div.row", {}, el("span", {}, el("span.bad", {}, "† "), agentLink(death.agent)), el("span.quiet.small", {}, clock(death.time))),
      el("p.quiet.small", {}, `Level ${death.level}, slain by ${death.enemy}`))),
  "None seen yet."));
  showChat(chosen ? [chosen] : frame.zones);
  revealFights();
  revealAgent();
});
