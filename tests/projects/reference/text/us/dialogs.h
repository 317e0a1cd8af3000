DEFINE_DIALOG(DIALOG_007, 1, 4, 30, 200, _("\
Mind the\n\
plank."))
