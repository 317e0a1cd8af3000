const GeoLayout flag_geo[] = {
    GEO_SCALE_XYZ(LAYER_OPAQUE, 131072, 65536, 65536),
    GEO_OPEN_NODE(),
        GEO_BONE(LAYER_OPAQUE, 0, 5, 0, 0, 16384, 0, flag_dl),
    GEO_CLOSE_NODE(),
    GEO_END(),
};
