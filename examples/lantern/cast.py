"""Everything that moves, talks or fights."""

import props

import quarterstep as qs
from quarterstep import Mesh, geo, op

MOON_RADIUS = 1000  # Its centre is the origin of its area.


def does(**fields):
    """A step that sets some of an object's fields."""
    pairs = tuple(fields.items())

    def assign(self, world):
        for name, value in pairs:
            setattr(self, name, value)

    return assign


def plays(tune):
    def play(self, world):
        world.music = tune

    return play


class Keeper(qs.Behavior):
    model = props.snail()

    def watch(self, world):
        self.face(world.player.position, 4)

    def has_a_helper(self, world):
        return "promised" in world.progress

    def take_promise(self, world):
        world.progress["promised"] = True

    plea = (
        op.say(
            "The moon has gone out, little one. A great moth sits on its lantern.",
            "I set off at once. That was Tuesday.",
        ),
        op.ask(
            "Will you go and light it again?",
            {
                "Of course": (op.say("Bless you! Press {spin} to spin. It strikes sparks, and grubs."), take_promise),
                "Not tonight": op.say("Then I shall keep walking. Come back if you change your mind."),
            },
        ),
    )
    script = (
        op.solid(Mesh.cylinder(75, 170, (0, 85, 0))),
        op.loop(
            op.talkable(watch, reach=320),
            op.hold_player(
                op.shot((430, 190, 480), (0, 90, 90), ticks=15),
                op.when(has_a_helper, op.say("Over the bridge, and mind the grubs."), otherwise=plea),
            ),
            op.end_shot(),
        ),
    )


class Bridge(qs.Behavior):
    model = props.planks(1760)

    def rise(self, world):
        self.move(up=15)

    script = (
        op.solid(Mesh.box((440, 30, 1860), (0, -15, 0))),
        op.wait_until(lambda self, world: "promised" in world.progress),
        op.hold_player(op.shot((1500, 1400, -900), (0, 700, 0)), op.shake(8, 60), op.repeat(60, rise), op.end_shot()),
    )


class Grub(qs.Behavior):
    beaten = qs.field(False)
    model = geo.shadow(200, props.GRUB)

    def crawl(self, world):
        hungry = self.distance_to(world.player.position) < 600 and not world.dialogue
        if hungry:
            self.face(world.player.position, 4)
        else:
            self.yaw += 1
        self.speed = 8 if hungry else 2
        self.animate("Crawl" if hungry else "Idle")
        self.physics(stop_at_edges=True)

    def on_attack(self, world):
        self.beaten, self.tangible = True, False

    on_stomp = on_attack

    def vanish(self, world):
        world.emit("defeat", self.position)
        world.spawn(qs.library.Coin, self.to_world((0, 40, 0)))
        self.remove()

    script = (
        op.hitbox(70, 110),
        op.enemy(),
        op.wait_until(lambda self, world: self.beaten, crawl),
        op.wait_until(lambda self, world: self.animate("Tumble", loop=False)),
        vanish,
    )


class Mothling(qs.Behavior):
    wake_range = 900
    model = geo.group(props.MOTHLING, geo.emitter(props.DUST))

    def flit(self, world):
        chest = [feet + 70 * up for feet, up in zip(world.player.position, world.player.up, strict=True)]
        self.face(chest, 5, pitch=True)
        self.move(9, pitch=True)

    script = op.hitbox(45, 70), op.enemy(), op.loop(flit)


class Lantern(qs.Behavior):
    lit = qs.field(False)
    model = props.lantern()

    def on_attack(self, world):
        if world.player.action == "spin":
            self.lit, self.tangible = True, False
            world.emit("heal", self.to_world((0, 245, 0)))

    script = (
        op.hitbox(40, 280),
        op.breakable(),
        op.wait_until(lambda self, world: self.lit),
        does(look=1, tangible=False),
    )


class StreetLamp(qs.Behavior):
    model = props.lantern(radius=650, brightness=0.45)
    script = (does(look=1),)


def dark_lanterns(world):
    return sum(1 for thing in world.objects if isinstance(thing, Lantern) and not thing.lit)


class Moonbeam(qs.Behavior):
    model = geo.group(
        Mesh.cylinder(150, 2400, (0, 1200, 0), top=220).colored((0.6, 0.95, 1, 0.35)).glowing(),
        geo.moved((0, 250, 0), geo.light(props.GLOW, radius=1500, brightness=0.7), geo.emitter(props.DUST)),
    )

    def on_touch(self, world):
        world.warp("moon")

    script = (
        does(visible=False),
        op.wait_until(lambda self, world: not dark_lanterns(world)),
        op.hold_player(op.shot((500, 500, -1300), (0, 450, 0)), does(visible=True), op.delay(40), op.end_shot()),
        op.hitbox(150, 2000),
        op.sensor(),
    )


class Beacon(qs.Behavior):
    model = props.lantern(size=2.6, radius=3000, brightness=0.9)
    script = op.solid(Mesh.cylinder(60, 700, (0, 350, 0), sides=6))


class Spore(qs.Behavior):
    model = geo.moved((0, 45, 0), Mesh.sphere(42, detail=2).colored("#ff8fb8").glowing(), geo.emitter(props.DUST))

    def roll(self, world):
        self.speed = 16
        self.physics()

    script = op.hitbox(36, 70), op.hurts(), op.repeat(70, roll), op.remove()


class Gloam(qs.Behavior):
    """Each phase is a round of attacks that ends in a dive. It can be hit only while it lies dazed after that."""

    HEARTS, DAZED = 6, 1
    hearts = qs.field(HEARTS)
    fighting = qs.field(False)
    pace = qs.field(12)
    model = geo.shadow(
        500, props.GREAT_MOTH, geo.moved((0, 330, 330), geo.light("#c9a6ff", radius=1100, brightness=0.7))
    )

    def fly(self, speed, height):
        self.speed = speed
        self.vertical_speed = (MOON_RADIUS + height - self.distance_to((0, 0, 0))) / 6
        self.physics()

    def hover_by(self, point):
        self.animate("Idle", blend=8)
        self.face(point, 5)
        self.fly(max(-self.pace, min((self.distance_to(point) - 700) / 10, self.pace)), 240)

    def hover(self, world):
        self.hover_by(world.player.position)

    def admire(self, world):
        self.hover_by(world.object("Beacon").position)

    def dive(self, world):
        self.animate("Dive")
        self.face(world.player.position, self.pace / 12)
        self.fly(2 * self.pace, 0)

    def crash(self, world):
        self.action = self.DAZED
        self.animate("Dazed")
        world.emit("pound", self.position)

    def scatter_spores(self, world):
        for turn in range(0, 360, 45):
            world.spawn(Spore, self.position, yaw=self.yaw + turn)

    def call_mothlings(self, world):
        if not any(isinstance(thing, Mothling) for thing in world.objects):
            for side in (-300, 300):
                world.spawn(Mothling, self.to_world((side, 150, 100)))

    def on_attack(self, world):
        self.hearts, self.action, self.tangible = self.hearts - 1, 0, False
        world.camera.shake(25)

    def clear_the_air(self, world):
        for thing in world.objects:
            if isinstance(thing, Mothling | Spore):
                thing.remove()

    def light_the_moon(self, world):
        beacon = world.object("Beacon")
        beacon.look = 1
        world.emit("star_appears", beacon.to_world((0, 640, 0)))

    def look_at_the_beacon(self, world):
        world.camera.shot((900, 600, -1500), (0, 280, 0), by=world.object("Beacon"), ticks=50)

    close_up = op.shot((380, 200, 800), (0, 170, 0), track=True)
    swoop = (
        op.repeat(32, dive),
        crash,
        op.shake(),
        op.breakable(),
        op.delay(5),  # Its timer starts again only in the next tick.
        op.wait_until(lambda self, world: self.action != self.DAZED or self.timer > 90),
        does(action=0),
        op.repeat(20, hover),
        op.hurts(),
    )
    script = (
        op.physics(gravity=0),
        op.hitbox(150, 220),
        op.hold_player(
            op.repeat(20, hover),
            close_up,
            op.say("Who comes clanking across my moon?", "This light is MINE. I saw it first!"),
            op.end_shot(),
        ),
        plays("lava"),
        does(fighting=True),
        op.hurts(),
        op.wait_until(lambda self, world: self.hearts <= 4, op.repeat(50, hover), swoop),
        op.hold_player(close_up, op.say("Children! Supper!"), op.end_shot()),
        op.wait_until(lambda self, world: self.hearts <= 2, call_mothlings, op.repeat(70, hover), swoop),
        op.hold_player(clear_the_air, close_up, op.shake(30, 30), op.say("Now I am CROSS."), op.end_shot()),
        does(pace=17),
        op.wait_until(lambda self, world: not self.hearts, op.repeat(2, op.repeat(40, hover), scatter_spores), swoop),
        clear_the_air,
        does(fighting=False, tangible=False),
        plays(None),
        op.hold_player(
            close_up,
            op.say("I only wanted to be near it...", "There is room for everyone round a lantern, you say? Oh."),
            look_at_the_beacon,
            op.repeat(70, admire),
            light_the_moon,
            plays("hub"),
            op.repeat(70, admire),
            lambda self, world: world.show_screen("credits"),
            op.end_shot(),
        ),
        op.loop(admire),
    )
