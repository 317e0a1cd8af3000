const GeoLayout lamp_geo[] = {
    GEO_TRANSLATE_NODE_WITH_DL(LAYER_OPAQUE, 0, 40, 0, lamp_dl),
    GEO_END(),
};
