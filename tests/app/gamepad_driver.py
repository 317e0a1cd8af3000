"""Plays the playground with a virtual gamepad that is plugged in, and pulled out, while the game runs."""

import ctypes
import json
from pathlib import Path

import pygame

import quarterstep as qs
from quarterstep.app.game import TICK_SECONDS, Game

game = Game(qs.World(qs.load("playground")))
sdl = ctypes.CDLL(
    next(line.split()[-1] for line in Path("/proc/self/maps").read_text().splitlines() if "/libSDL2-2" in line)
)
sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
log = {}


def play(name, ticks):
    for _ in range(ticks):
        game.frame(TICK_SECONDS)
    player = game.world.player
    log[name] = {
        "action": player.action,
        "speed": player.speed,
        "heading": game.world.camera.heading,
        "z": player.position[2],
        "tick": game.world.tick,
    }


play("before", 3)
for round in ("first", "second"):
    device = sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)  # A game controller with the standard axes and buttons.
    pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(device))
    for trigger in (pygame.CONTROLLER_AXIS_TRIGGERLEFT, pygame.CONTROLLER_AXIS_TRIGGERRIGHT):
        sdl.SDL_JoystickSetVirtualAxis(pad, trigger, -32768)
    play("plugged in", 2)
    sdl.SDL_JoystickSetVirtualAxis(pad, pygame.CONTROLLER_AXIS_LEFTY, -3000)
    play(f"{round} dead zone", 3)
    sdl.SDL_JoystickSetVirtualAxis(pad, pygame.CONTROLLER_AXIS_LEFTY, -32768)
    play(f"{round} run", 20)
    sdl.SDL_JoystickSetVirtualAxis(pad, pygame.CONTROLLER_AXIS_TRIGGERLEFT, 32767)
    play(f"{round} trigger", 2)
    sdl.SDL_JoystickSetVirtualButton(pad, pygame.CONTROLLER_BUTTON_A, 1)
    sdl.SDL_JoystickSetVirtualAxis(pad, pygame.CONTROLLER_AXIS_RIGHTX, 32767 * (round == "second"))
    play(f"{round} jump", 3)
    sdl.SDL_JoystickSetVirtualButton(pad, pygame.CONTROLLER_BUTTON_Y, 1)
    play(f"{round} rewind", 2)
    sdl.SDL_JoystickDetachVirtual(device)
    play(f"{round} pulled out", 70)
pad = ctypes.c_void_p(sdl.SDL_JoystickOpen(sdl.SDL_JoystickAttachVirtual(1, 6, 15, 0)))
play("plugged in", 1)
for button in ("START", "A", "START", "DPAD_UP", "A"):
    for down in (1, 0):
        sdl.SDL_JoystickSetVirtualButton(pad, getattr(pygame, f"CONTROLLER_BUTTON_{button}"), down)
        play("menu", 1)
log["running"] = game.running
game.close()
print(json.dumps(log))
