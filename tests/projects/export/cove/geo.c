#include "levels/cove/areas/1/geo.inc.c"
#include "levels/cove/area_2/geo.inc.c"
