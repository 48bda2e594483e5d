"""What the stock behaviors share, and what a behavior of your own may use too."""
