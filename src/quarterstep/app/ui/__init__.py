"""What is drawn over the game: the HUD, the menu and the inspector."""
