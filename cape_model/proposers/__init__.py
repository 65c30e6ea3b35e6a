"""From a scene to the objects in it, and how well each fits a noun."""
