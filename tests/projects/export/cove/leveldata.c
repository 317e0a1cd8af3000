#include "levels/cove/area_2/collision.inc.c"
#include "levels/cove/area_2/macro.inc.c"
#include "levels/cove/model.inc.c"
