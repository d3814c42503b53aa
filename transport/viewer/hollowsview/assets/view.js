import { $, bar, count, el, focus, link, orEmpty, refocus, revealer, show, terms, watch } from "./page.js";
import { agentLink, fightCard, hp } from "./fight.js";

const clock = (ms) => new Date(ms).toLocaleTimeString("en-GB");

function zoneItem(zone, followed) {
  const chosen = focus().get("zone") === zone.id;
  const unlisted = zone.living - zone.agents.length;
  const danger = Math.min(Math.max(zone.danger, 0), 10);
  return el("li", { "data-occupied": zone.living > 0 },
    el("div.row", {},
      el("h3", {}, el("a", { href: link({ zone: chosen ? null : zone.id }), "aria-current": chosen }, zone.name)),
      el("span.quiet.small", {}, zone.living ? `${count(zone.living)} here` : "empty")),
    el("p.quiet.small", {}, el("span.danger", { "aria-hidden": true }, "▮".repeat(danger)), ` danger ${zone.danger}`),
    el("div.chips.even", {},
      zone.agents.toSorted((a, b) => a.name.localeCompare(b.name)).map((agent) =>
        el("a.chip", { href: link({ agent: agent.name }), title: agent.name, "data-key": agent.id, "aria-current": agent.id === followed?.id },
          agent.name, el("span.quiet", {}, ` L${agent.level}`))),
      unlisted > 0 && el("span.quiet.small", {}, `and ${count(unlisted)} more`)));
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
  const chips = (names) => (names ? el("div.chips", {}, names.map((name) => el("span.chip", {}, name))) : "none");
  show("agent",
    heading(`${agent.name} · ${agent.isDead ? "† died in " : ""}${zoneNames.get(agent.zone)}`),
    bar(agent.hp, agent.maxHp, "HP"),
    el("dl", {}, terms({
      Level: agent.level, HP: hp(agent), ATK: agent.atk + agent.equipBonuses.atk, DEF: agent.def + agent.equipBonuses.def,
      SPD: agent.spd, Gold: count(agent.gold), Corruption: agent.corruption, Guild: agent.guild?.name ?? "none",
    })),
    el("dl.loadout", {}, terms({ Gear: chips(agent.gear), Skills: chips(agent.skillNames) })),
    agent.fight ? fightCard(agent.fight, zoneNames) : !agent.isDead && el("p.fight.empty", {}, "Not in a fight."));
}

function showFights({ fights, agent }, chosen, zoneNames) {
  const title = agent ? "Other fights" : "Fights", wanted = focus().get("zone");
  const showAll = el("a", { href: link({ zone: null }) }, "show all");
  show("fights-title", chosen ? [`${title} in ${chosen.name} · `, showAll] : title);
  $("no-zone").hidden = !wanted || chosen;
  show("no-zone", `There is no zone “${wanted}”, so these are from every zone.`);
  show("fights", orEmpty(fights.map((fight) => fightCard(fight, zoneNames)), agent ? "No one else is fighting." : "No one is fighting."));
}

function showMarket(market) {
  $("market").hidden = !market;
  if (!market) return;
  const { lots = [], sales = [], more } = market;
  const line = (deal) =>
    el("li.row", { "data-key": deal.id },
      el("span", {}, deal.item, deal.quantity > 1 && ` ×${count(deal.quantity)}`, deal.seller && el("span.quiet.small", {}, " from ", agentLink(deal.seller))),
      el("span.notice", {}, `${count(deal.price)} gold`));
  show("lots", orEmpty(lots.map(line), "Nothing."), more && el("li.quiet.small", {}, "and older lots"));
  show("sales", orEmpty(sales.map(line), "Nothing yet."));
}

function showDeaths({ deaths = [], dead }) {
  const unlisted = dead - deaths.length;
  show("deaths",
    deaths.toReversed().map((death) =>
      el("li", { "data-key": `${death.agent}/${death.time}` },
        el("div.row", {}, el("span", {}, el("span.bad", {}, "† "), agentLink(death.agent)), el("span.quiet.small", {}, clock(death.time))),
        el("p.quiet.small", {}, `Level ${death.level}, slain by ${death.enemy}`, death.duel && " in a duel"))),
    unlisted > 0 ? el("li.empty", {}, `${count(unlisted)}${deaths.length ? " more" : ""} died earlier.`)
      : !deaths.length && el("li.empty", {}, "No one is dead."));
}

function showChat(zones) {
  const lines = zones.flatMap((zone) => zone.chat.map((line) => ({ ...line, zone: zone.name })));
  show("chat", orEmpty(lines.sort((a, b) => b.time - a.time).slice(0, 8).map((line) =>
    el("li", { "data-key": `${line.author}/${line.time}` },
      el("p.small.quiet", {}, agentLink(line.author), ` · ${line.zone} · ${clock(line.time)}`), el("p", {}, line.text))),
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
  showFights(frame, chosen, zoneNames);
  show("leaders", orEmpty(frame.leaders.map((leader) =>
    el("li.row", { "data-key": leader.id },
      el("span.clipped", {}, el("span.rank", {}, leader.rank), agentLink(leader.name), leader.isDead && el("span.bad", { title: "dead" }, " †")),
      el("span.quiet.small", {}, `L${leader.level} · ${count(leader.xp)} XP`))),
  "No one has entered."));
  showMarket(frame.market);
  showDeaths(frame);
  showChat(chosen ? [chosen] : frame.zones);
  revealFights();
  revealAgent();
});
