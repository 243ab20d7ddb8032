//! Internal to Shoal: panel layout, palette, fonts and the window-free rasteriser.
