"""The page of `sphagnum view`. Pictures are drawn here, so only they cross the network."""
