"""From sound to timed words. Only this package needs the extra `[speech]`."""
