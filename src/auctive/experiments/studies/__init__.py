"""The two studies behind auctive, run again and set beside their published results."""
