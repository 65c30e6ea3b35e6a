"""`make demo`: starts the real nodes and plays a scene into them."""
