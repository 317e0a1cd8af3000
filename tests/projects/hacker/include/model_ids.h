enum ModelIDs {
    MODEL_NONE,
    MODEL_MARIO,
    MODEL_BEACON = 0x120,
};
