static Collision const *sSeesawPlatformCollisionModels[] = { elsewhere_seg7_collision, hall_seg7_collision_plank };
static Collision const *sPlatformOnTrackCollisionModels[] = { hall_seg7_collision_plank };
static Trajectory const *sPlatformOnTrackPaths[] = { hall_seg7_trajectory };

void bhv_seesaw_platform_init(void) {
    if (o->oTimer == 0) { o->oAction = 1; }
}
