"""When and where: rules across groups of baskets, two slices side by side, and hot spots."""
