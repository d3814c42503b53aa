"""Learns the best stance for hollows/duel from rewards, over OpenEnv.

Start `go run ./examples/episodes serve`, and then:

    python3 examples/episodes/train.py [ws://127.0.0.1:8700/ws [SEEDS]]
"""

import asyncio
import json
import sys
from statistics import mean
from typing import Any

from websockets.client import WebSocketClientProtocol, connect

Json = dict[str, Any]
STANCES = ["aggressive", "balanced", "defensive", "evasive"]


async def ask(socket: WebSocketClientProtocol, kind: str, data: Json) -> Json:
    """Sends one message, and returns the data of its answer."""
    await socket.send(json.dumps({"type": kind, "data": data}))
    answer: dict[str, Json] = json.loads(await socket.recv())
    if "observation" not in answer["data"]:
        raise RuntimeError(answer["data"]["message"])
    return answer["data"]


async def play(url: str, stance: str, seed: int) -> float:
    """Plays one episode in one stance, and returns the sum of its rewards."""
    async with connect(url) as socket:
        await ask(socket, "reset", {"task": "hollows/duel", "seed": seed})
        move: Json = {"type": "basic_attack"}
        total = 0.0
        while True:
            step = await ask(socket, "step", {
                "type": "call_tool",
                "tool_name": "hollows_combat",
                "arguments": {"stance": stance, "action": move},
            })
            total += step["reward"]
            if step["done"]:
                return total
            fight = step["observation"]["result"]["data"]["fight"]
            move = {"type": "basic_attack"}
            if "power_strike" in fight["readyAbilityCosts"]:
                move = {"type": "ability", "abilityId": "power_strike"}


async def main(url: str = "ws://127.0.0.1:8700/ws", seeds: str = "50") -> None:
    """Tries every stance on the same seeds, with a socket for each episode."""
    scores: dict[str, float] = {}
    for stance in STANCES:
        episodes = (play(url, stance, seed) for seed in range(int(seeds)))
        scores[stance] = mean(await asyncio.gather(*episodes))
        print(f"{stance:<10} {scores[stance]:.3f}")
    print("best:", max(STANCES, key=lambda stance: scores[stance]))


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
