#include "levels/hall/areas/1/geo.inc.c"
