ALIGNED8 static const Texture hall_texture[] = {
#include "levels/hall/0.rgba16.inc.c"
};

#include "levels/hall/areas/1/model.inc.c"
#include "areas/1/collision.inc.c"
#include "levels/hall/areas/1/macro.inc.c"
