"""Does learning within a life help when the nutritious and the toxic food swap?

python examples/lifelong.py
"""

import argparse

import pandas as pd

import animat

SWAP = {
    "food.plankton.nutrients": {"glucose": 0, "toxin": 0.4},
    "food.toxic.nutrients": {"glucose": 0.4, "toxin": 0},
}
MINDS = {
    "frozen": (False, {}),
    "lifelong": (True, {}),
    "lifelong, eager": (True, {"learner.lifelong": {"every": 16, "learning_rate": 0.003}}),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, nargs="+", default=range(5))
    lifetimes = {}
    for seed in parser.parse_args().seeds:
        run = animat.run("e2", {"behaviours": None}, seed=seed, lives=48, report=False)
        lifetimes[seed] = {
            (world, mind): animat.evaluate(
                run, change | settings, lifelong=lifelong, report=False
            ).mean_lifetime
            for world, change in {"unchanged": {}, "swapped": SWAP}.items()
            for mind, (lifelong, settings) in MINDS.items()
        }
    table = pd.DataFrame(lifetimes)
    print(table.assign(median=table.median(axis="columns")).round())


if __name__ == "__main__":
    main()
