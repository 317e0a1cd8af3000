"""The playground, as a penguin. It has three animations, Idle, Walk and Fall, which stand in for all the rest."""

from pathlib import Path

import quarterstep as qs

level = qs.load("playground")
level.set_character(Path(__file__).parent / "blender" / "hero.glb", height=130)

if __name__ == "__main__":
    qs.play(level)
