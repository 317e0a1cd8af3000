enum MacroPresets { macro_yellow_coin_1, macro_ring_of_coins, macro_lamp };
