"""An Ants bot in the protocol of 2011: leitai play ants "classic:python classic_bot.py" idle"""

import random
import sys

STEPS = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}

settings: dict[str, int] = {}
water: set[tuple[int, int]] = set()
ants: list[tuple[int, int]] = []

for line in sys.stdin:
    match line.split():
        case ["ready"]:
            random.seed(settings["player_seed"])
            print("go", flush=True)
        case ["w", row, col]:
            water.add((int(row), int(col)))
        case ["a", row, col, "0"]:
            ants.append((int(row), int(col)))
        case ["go"]:
            taken = water | set(ants)
            for r, c in ants:
                way, (dr, dc) = random.choice(list(STEPS.items()))
                if (to := ((r + dr) % settings["rows"], (c + dc) % settings["cols"])) not in taken:
                    taken.add(to)
                    print("o", r, c, way)
            ants.clear()
            print("go", flush=True)
        case ["end"]:
            break
        case [key, value]:
            settings[key] = int(value)
